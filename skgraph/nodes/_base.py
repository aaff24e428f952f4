"""The base of the node classifiers."""

import warnings
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from skgraph._typing import Array
from skgraph.graph import Graph, NodeSet
from skgraph.nodes._common import (
    Samples,
    Targets,
    check_labels,
    check_sample_weight,
    normalize_adjacency,
)


class NodeClassifier(ClassifierMixin, BaseEstimator):
    n_hops: int
    class_weight: Any

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "hidden_weights_")

    def _read_training(self, X: Any, y: Any, sample_weight: Any) -> tuple[Samples, Targets]:
        """Read the nodes of positive weight with their classes."""
        samples = self._as_samples(X, reset=True)
        y = check_labels(X, y, len(samples.rows))
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class; a classifier needs at least two.")
        # With two classes, -1 and 1 are a common coding.
        if self.classes_[0] == -1 and self.classes_[1] >= 0 and self.classes_[1:].tolist() != [1]:
            warnings.warn(
                "y contains -1, which is learned as a class like any other. If it marks "
                "unlabelled nodes, fit on X[y != -1] instead; the graph keeps every node.",
                stacklevel=3,
            )
        weights = check_sample_weight(X, sample_weight, len(y))
        self.class_weight_ = self._class_weights(y, np.bincount(codes, weights))
        targets = Targets(samples.rows, codes, weights * self.class_weight_[codes])
        if not targets.weights.any():
            raise ValueError("Every sample or class weight is zero; at least one must be positive.")
        return samples, targets.take(targets.weights > 0)

    def _class_weights(self, y: Array, totals: Array) -> Array:
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            shares = np.count_nonzero(totals) * totals
            return np.divide(totals.sum(), shares, out=np.zeros_like(totals), where=totals > 0)
        weights = compute_class_weight(self.class_weight, classes=self.classes_, y=y)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise ValueError("class_weight must hold finite numbers, none of them negative.")
        return weights

    def _read(self, X: Any) -> Samples:
        check_is_fitted(self)
        return self._as_samples(X, reset=False)

    def _as_samples(self, X: Any, reset: bool) -> Samples:
        if isinstance(X, Graph) or hasattr(X, "is_multigraph") or hasattr(X, "edge_index"):
            raise TypeError(
                "X must be a graph's nodes: `graph.nodes`, where graph is a skgraph Graph. "
                "Graph.from_networkx and Graph.from_pyg make one."
            )
        graph = X.graph if isinstance(X, NodeSet) else None
        features = X if graph is None else graph.node_features
        featureless = graph if features is None else None
        if reset:
            self.featureless_graph_ = featureless
        elif featureless != self.featureless_graph_:
            raise ValueError(
                "X has no node features, but this model was fitted on features."
                if self.featureless_graph_ is None
                else "This model was fitted on a graph without features, so it knows nodes by "
                "identity and can predict only that graph. Give both graphs features."
            )
        if featureless is not None:
            features = sp.eye_array(featureless.n_nodes, format="csr", dtype=np.float32)
        features = validate_data(
            self, features, accept_sparse="csr", dtype=[np.float64, np.float32], reset=reset
        )
        n_nodes = features.shape[0]
        if graph is not None and not len(X):
            raise ValueError("X holds no nodes; at least one is required.")
        if graph is None or self.n_hops == 0:
            smoother = sp.eye_array(n_nodes, format="csr")
        else:
            smoother = normalize_adjacency(graph.adjacency)
        features = features if isinstance(features, np.ndarray) else sp.csr_array(features)
        return Samples(features, smoother, np.arange(n_nodes) if graph is None else X.indices)
