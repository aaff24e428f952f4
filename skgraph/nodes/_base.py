"""What the node classifiers share: reading X, y and weights."""

import warnings
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from skgraph._checks import forget_fit
from skgraph._typing import Array, Matrix
from skgraph.graph import Graph, NodeSet, is_missing, is_pandas
from skgraph.nodes._sparse import normalize_adjacency


class Samples(NamedTuple):
    """Some rows of a graph, as the mathematics sees them."""

    features: Matrix  # of every node; dense or CSR
    smoother: Matrix  # the normalised adjacency; the identity where there are no edges
    rows: Array


class Targets(NamedTuple):
    rows: Array
    codes: Array  # positions in classes_
    weights: Array

    def take(self, index: Array) -> "Targets":
        return Targets(*(field[index] for field in self))


def join_edgeless(first: Samples, second: Samples) -> Samples:
    """Two plain matrices as one graph without edges."""
    parts = [first.features, second.features]
    if any(map(sp.issparse, parts)):
        features = sp.vstack([sp.csr_array(part) for part in parts], format="csr")
    else:
        features = np.vstack(parts)
    return Samples(features, sp.eye_array(features.shape[0], format="csr"), first.rows)


def check_scores(scores: Array) -> Array:
    if not np.isfinite(scores).all():
        raise ValueError("The features of X are so large that the model overflows; scale them.")
    return scores


def check_label_order(X: Any, values: Any, name: str) -> None:
    """Refuse a Series that is indexed by X's ids but would be paired with X in another order."""
    if isinstance(X, NodeSet) and X.graph._ids is not None and is_pandas(values):
        index, ids = values.index.tolist(), X.ids.tolist()
        if index != ids and set(index) == set(ids):
            raise ValueError(
                f"{name} is indexed by the nodes' ids, but in another order. Use "
                f"X.loc[{name}.index], or {name}.to_numpy() if its rows already follow X."
            )


def check_labels(X: Any, y: Any, n_samples: int, name: str = "y") -> Array:
    if y is None:
        raise ValueError(f"This classifier requires {name} to be passed, but the target y is None.")
    check_label_order(X, y, name)
    y = column_or_1d(y, warn=True)
    check_consistent_length(np.empty(n_samples), y)
    if y.dtype.kind in "fO":
        missing = ~np.isfinite(y) if y.dtype.kind == "f" else list(map(is_missing, y))
        if np.any(missing):
            raise ValueError(
                f"{name} contains NaN, infinity or None at position {np.argmax(missing)}. Pass "
                "only the labelled nodes, as in X[labelled]; the graph keeps the others."
            )
    check_classification_targets(y)
    return y


def _check_sample_weight(X: Any, sample_weight: Any, n_samples: int) -> Array:
    if sample_weight is None:
        return np.ones(n_samples)
    check_label_order(X, sample_weight, "sample_weight")
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_samples, sample_weight)
    weights = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (n_samples,) or (weights < 0).any():
        raise ValueError(f"sample_weight must hold {n_samples} numbers, none of them negative.")
    return weights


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
        """Forget any earlier fit, and read the nodes of positive weight with their classes."""
        forget_fit(self)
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
        weights = _check_sample_weight(X, sample_weight, len(y))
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
        features = sp.csr_array(features) if sp.issparse(features) else features
        return Samples(features, smoother, np.arange(n_nodes) if graph is None else X.indices)
