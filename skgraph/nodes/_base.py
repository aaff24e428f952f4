"""The bases of the node estimators, which read their input."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from skgraph._typing import Array, Matrix
from skgraph.graph import Graph, NodeSet, arcs_of, features_of, in_order_of, remember
from skgraph.nodes._common import Samples, Targets, check_labels, check_sample_weight, smoother_of


class Nodes(NamedTuple):
    """Some rows of a graph. A plain matrix is a graph without edges."""

    graph: Graph
    features: Matrix | None  # of every node
    rows: Array


def check_nodes(X: Any) -> None:
    if isinstance(X, Graph) or hasattr(X, "is_multigraph") or hasattr(X, "edge_index"):
        raise TypeError(
            "X must be a graph's nodes: `graph.nodes`, where graph is a skgraph Graph. "
            "Graph.from_networkx and Graph.from_pyg make one."
        )
    if isinstance(X, NodeSet) and not len(X):
        raise ValueError("X holds no nodes; at least one is required.")


def _identity(graph: Graph) -> sp.csr_array:
    return sp.eye_array(graph.n_nodes, format="csr", dtype=np.float32)


class NodeEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _uses_edges(self) -> bool:
        return True

    def _read_nodes(self, X: Any, reset: bool) -> Nodes:
        check_nodes(X)
        if not isinstance(X, NodeSet):
            return self._read_matrix(X, reset)
        if reset:
            self.fitted_with_edges_ = self._uses_edges() and len(arcs_of(X.graph).targets) > 0
        first_row = NodeSet(X.graph, X.indices[:1]).features
        if first_row is None:
            if reset:
                self.n_features_in_ = 0
            elif self.n_features_in_ and getattr(self, "featureless_graph_", None) is None:
                raise ValueError("X has no node features, but this model was fitted on features.")
            return Nodes(X.graph, None, X.indices)
        if not first_row.shape[1]:
            raise ValueError("node_features has no columns. Pass None for a graph without any.")
        validate_data(self, first_row, skip_check_array=True, reset=reset)
        return Nodes(X.graph, self._numbers(X.graph), X.indices)

    def _numbers(self, graph: Graph) -> Matrix | None:
        return features_of(graph)

    def _read_matrix(self, X: Any, reset: bool) -> Nodes:
        features = validate_data(
            self,
            X,
            accept_sparse="csr",
            dtype=[np.float64, np.float32],
            ensure_all_finite="allow-nan" if self.__sklearn_tags__().input_tags.allow_nan else True,
            reset=reset,
        )
        if reset:
            self.fitted_with_edges_ = False
        elif getattr(self, "fitted_with_edges_", False):  # The first release did not record it.
            warnings.warn(
                "This model was fitted on a graph with edges, but X is a plain array, so every "
                "node is taken to have no neighbours. Pass nodes, as in `graph.nodes[rows]`.",
                stacklevel=4,
            )
        if not isinstance(features, np.ndarray):
            features = sp.csr_array(features, copy=True)
            features.sum_duplicates()
        n_nodes = features.shape[0]
        return Nodes(Graph(sp.csr_array((n_nodes, n_nodes))), features, np.arange(n_nodes))


class NodeClassifier(ClassifierMixin, NodeEstimator):
    class_weight: Any

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of these nodes whose class is predicted.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            The nodes.
        y, sample_weight : array-like of length n_samples
            Their classes and weights. A pandas index is matched with the nodes' ids.

        Returns
        -------
        float
        """
        weights = in_order_of(X, sample_weight, "sample_weight")
        return super().score(X, in_order_of(X, y, "y"), weights)

    def _read_classes(self, X: Any, y: Any, sample_weight: Any, rows: Array) -> Targets:
        """The nodes of positive weight, with their classes."""
        y = check_labels(X, y, len(rows))
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class; a classifier needs at least two.")
        # With two classes, -1 and 1 are a common coding.
        if self.classes_[0] == -1 and self.classes_[1] >= 0 and self.classes_[1:].tolist() != [1]:
            warnings.warn(
                "y contains -1, which is learned as a class like any other. If it marks "
                "unlabelled nodes, fit on X[y != -1] instead; the graph keeps every node.",
                stacklevel=4,
            )
        weights = check_sample_weight(X, sample_weight, len(y))
        self.class_weight_ = self._class_weights(y, np.bincount(codes, weights))
        targets = Targets(rows, codes, weights * self.class_weight_[codes])
        if not targets.weights.any():
            raise ValueError("Every sample or class weight is zero; at least one must be positive.")
        return targets.take(targets.weights > 0)

    def _class_weights(self, y: Array, totals: Array) -> Array:
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            shares = np.count_nonzero(totals) * totals
            return np.divide(totals.sum(), shares, out=np.zeros_like(totals), where=totals > 0)
        weights = compute_class_weight(self.class_weight, classes=self.classes_, y=y)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise ValueError("class_weight must hold finite numbers, none of them negative.")
        return weights


class SmoothingClassifier(NodeClassifier):
    """A classifier over powers of Â, which knows the nodes of a featureless graph by position."""

    n_hops: int

    def _uses_edges(self) -> bool:
        return self.n_hops > 0

    def _read(self, X: Any) -> Samples:
        check_is_fitted(self)
        return self._as_samples(X, reset=False)

    def _as_samples(self, X: Any, reset: bool) -> Samples:
        featureless = X.graph if isinstance(X, NodeSet) and not X.shape[1] else None
        if reset:
            self.featureless_graph_ = featureless
        elif self.featureless_graph_ not in (None, featureless):
            raise ValueError(
                "This model was fitted on a graph without features, so it knows nodes by "
                "identity and can predict only that graph. Give both graphs features, or use "
                "StackedGCNRWClassifier, which follows a graph as it grows."
            )
        graph, features, rows = self._read_nodes(X, reset)
        if features is None:
            features = remember(graph, _identity)
        if reset:
            self.n_features_in_ = features.shape[1]
        smoother = smoother_of(graph) if self.n_hops else remember(graph, _identity)
        return Samples(features, smoother, rows)
