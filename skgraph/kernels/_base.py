"""What the estimators of graphs share: reading their input, and a kernel's methods."""

import warnings
from abc import ABCMeta, abstractmethod
from collections.abc import Hashable
from copy import copy
from typing import Any, Self

from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from skgraph._checks import check_n_jobs, draw_seed, fresh_fit
from skgraph._typing import Array, Seed
from skgraph.graph import Attributes, Graph, as_graphs, refuse_other_order
from skgraph.kernels._common import (
    Workers,
    describe_unshared,
    distinct_labels,
    warn_of_unread_features,
)


class GraphTransformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags


class GraphReader(GraphTransformer):
    """A transformer that converts its graphs by its own parameters."""

    node_label: Hashable
    edge_label: Hashable
    weight: Hashable
    random_state: Seed
    n_jobs: int | None
    verbose: int

    def _check_parameters(self) -> None:
        for name in ("node_label", "edge_label", "weight"):
            if isinstance(value := getattr(self, name), bool) or not isinstance(value, Hashable):
                raise TypeError(f"{name} must be an attribute's name or None; got {value!r}.")
        check_n_jobs(self.n_jobs)

    def _attributes(self) -> Attributes:
        return Attributes(self.weight, self.node_label, self.edge_label)

    def _begin(self, X: Any, y: Any = None) -> list[Graph]:
        self._check_parameters()
        refuse_other_order(X, y)
        graphs = self._read(X, fitting=True)
        self.seed_ = draw_seed(self.random_state)
        owners = {"node": self.node_label, "edge": self.edge_label}
        self.known_labels_ = {
            owner: distinct_labels(graphs, owner)
            for owner, name in owners.items()
            if name is not None
        }
        if self._attributes().ignores_features and len(self.known_labels_.get("node", ())) == 1:
            warn_of_unread_features(graphs)
        return graphs

    def _read(self, X: Any, fitting: bool) -> list[Graph]:
        graphs = as_graphs(X, self._attributes(), fitting)
        for index, graph in enumerate(graphs):
            if not graph.n_nodes:
                raise ValueError(f"Graph {index} has no nodes. Remove it, and its target.")
        if not fitting and (problem := self._unshared_labels(graphs)):
            warnings.warn(problem, stacklevel=4)
        return graphs

    def _unshared_labels(self, graphs: list[Graph]) -> str | None:
        # The first release did not record them.
        for owner, keys in getattr(self, "known_labels_", {}).items():
            if problem := describe_unshared(graphs, owner, keys):
                return problem
        return None

    def _workers(self) -> Workers:
        return Workers(self.n_jobs, self.verbose, type(self).__name__)


class GraphKernel(GraphReader, metaclass=ABCMeta):
    @abstractmethod
    def _fit(self, graphs: list[Graph]) -> None:
        """Store what comparing with these graphs needs."""

    @abstractmethod
    def _fit_gram(self, graphs: list[Graph]) -> Array:
        """Fit, and compare these graphs with each other."""

    @abstractmethod
    def _transform(self, graphs: list[Graph]) -> Array:
        """Compare these graphs with the fitted ones."""

    def _fit_pair(self, graphs: list[Graph]) -> Array:
        return self._fit_gram(graphs)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the graphs that `transform` compares with.

        Parameters
        ----------
        X : sequence of graphs
            :class:`Graph` objects, networkx graphs, adjacency matrices, RDKit molecules,
            PyG ``Data`` objects or GraKeL items.
        y : None
            Ignored.

        Returns
        -------
        self
        """
        with fresh_fit(self):
            self._fit(self._begin(X, y))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Fit, and return the Gram matrix. It equals ``fit(X).transform(X)``.

        Parameters
        ----------
        X : sequence of graphs
            As for `fit`.
        y : None
            Ignored.

        Returns
        -------
        ndarray of shape (n_graphs, n_graphs)
        """
        with fresh_fit(self):
            return self._fit_gram(self._begin(X, y))

    def transform(self, X: Any) -> Array:
        """Return the kernel between each of these graphs and each fitted one.

        Parameters
        ----------
        X : sequence of graphs
            As for `fit`.

        Returns
        -------
        ndarray of shape (n_graphs, n_fitted)
        """
        check_is_fitted(self)
        return self._transform(self._read(X, fitting=False))

    def pair(self, g: Any, h: Any) -> float:
        """Return the kernel of two graphs. It needs no fit, and changes none.

        Parameters
        ----------
        g, h : graph
            A kernel that samples walks draws them independently, even for one graph.

        Returns
        -------
        float
        """
        kernel = copy(self)
        with fresh_fit(kernel):
            return float(kernel._fit_pair(kernel._begin([g, h]))[0, 1])
