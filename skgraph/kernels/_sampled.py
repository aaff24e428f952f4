"""The base of the sampled kernels, which are inner products of explicit features."""

import warnings
from abc import abstractmethod
from typing import NamedTuple

from skgraph._typing import Array, Matrix
from skgraph.graph import Graph
from skgraph.kernels._common import Preprocessing, choose_graphs, inner_products, measure_noise
from skgraph.kernels._walk_kernel import NEARLY_ONE, Diagonal, WalkKernel, check_diagonal

# Noise above this share of the spread between entries gets a warning.
NOISE_SHARE = 1 / 3


class Embedding(NamedTuple):
    features: Matrix
    squared_norms: Array  # they include the words that have no column
    keys: Array
    cross_products: Array | None = None  # of two replicas, where there are two
    deviations: Array | None = None  # the replicas', for each stored entry; see WordTable


class SampledKernel(WalkKernel):
    @abstractmethod
    def _errors(self, embedding: Embedding, rows: Array) -> tuple[Array, Array]:
        """The raw Gram of those fitted graphs, and errors whose squares add up to its variance."""

    @abstractmethod
    def _noise_remedy(self) -> str:
        """What to change."""

    @abstractmethod
    def _embed(self, graphs: list[Graph], preprocessing: Preprocessing, fitting: bool) -> Embedding:
        """The graphs' features. When `fitting`, first learn what the columns are."""

    def _diagonal(self, embedding: Embedding, fitting: bool) -> Diagonal:
        return Diagonal(embedding.squared_norms, embedding.keys)

    def _learn(self, graphs: list[Graph], preprocessing: Preprocessing) -> Diagonal:
        embedding = self._embed(graphs, preprocessing, fitting=True)
        self.features_ = embedding.features
        diagonal = self._diagonal(embedding, fitting=True)
        check_diagonal(diagonal.values, self.normalize)
        if not preprocessing.independent:
            self._measure_noise(embedding, graphs)
        return diagonal

    def _measure_noise(self, embedding: Embedding, graphs: list[Graph]) -> None:
        rows, crosses = choose_graphs(embedding.keys), embedding.cross_products
        diagonal = embedding.squared_norms if crosses is None else crosses
        noise = measure_noise(*self._errors(embedding, rows), diagonal[rows], self.normalize)
        self.noise_, self.spread_ = noise.error, noise.spread
        # More draws would not help a constant Gram, which has its own warning.
        is_constant = self._must_be_constant(graphs) or (
            self.normalize and noise.smallest >= NEARLY_ONE
        )
        if noise.error > NOISE_SHARE * noise.spread and not is_constant:
            warnings.warn(
                f"The Gram matrix's sampling noise, {noise.error:.2g}, is large beside the "
                f"spread of its entries, {noise.spread:.2g}. {self._noise_remedy()}, or use "
                "WalkProfileKernel, which samples no walks.",
                stacklevel=5,
            )

    def _compare_fitted(self, preprocessing: Preprocessing) -> Array:
        return inner_products(self.features_, self.features_, self.n_jobs)

    def _compare(self, graphs: list[Graph], preprocessing: Preprocessing) -> tuple[Array, Diagonal]:
        embedding = self._embed(graphs, preprocessing, fitting=False)
        gram = inner_products(embedding.features, self.features_, self.n_jobs)
        return gram, self._diagonal(embedding, fitting=False)
