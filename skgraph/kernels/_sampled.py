"""The base of the sampled kernels, which are inner products of explicit features."""

from abc import abstractmethod
from typing import NamedTuple

from skgraph._typing import Array, Matrix
from skgraph.graph import Graph
from skgraph.kernels._common import Preprocessing, inner_products
from skgraph.kernels._walk_kernel import Diagonal, WalkKernel


class Embedding(NamedTuple):
    features: Matrix
    squared_norms: Array  # they include the words that have no column
    keys: Array
    cross_products: Array | None = None  # of two replicas, where there are two


class SampledKernel(WalkKernel):
    @abstractmethod
    def _embed(self, graphs: list[Graph], preprocessing: Preprocessing, fitting: bool) -> Embedding:
        """The graphs' features. When `fitting`, first learn what the columns are."""

    def _diagonal(self, embedding: Embedding, fitting: bool) -> Diagonal:
        return Diagonal(embedding.squared_norms, embedding.keys)

    def _learn(self, graphs: list[Graph], preprocessing: Preprocessing) -> Diagonal:
        embedding = self._embed(graphs, preprocessing, fitting=True)
        self.features_ = embedding.features
        return self._diagonal(embedding, fitting=True)

    def _compare_fitted(self, preprocessing: Preprocessing) -> Array:
        return inner_products(self.features_, self.features_, self.n_jobs)

    def _compare(self, graphs: list[Graph], preprocessing: Preprocessing) -> tuple[Array, Diagonal]:
        embedding = self._embed(graphs, preprocessing, fitting=False)
        gram = inner_products(embedding.features, self.features_, self.n_jobs)
        return gram, self._diagonal(embedding, fitting=False)
