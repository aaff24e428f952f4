"""Reading X, y and sample weights."""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from skgraph._typing import Array, Matrix
from skgraph.graph import in_order_of, is_missing


class Samples(NamedTuple):
    """Some rows of a graph, as the mathematics sees them."""

    features: Matrix  # of every node; dense or CSR
    smoother: sp.csr_array  # the normalised adjacency; the identity where there are no edges
    rows: Array


class Targets(NamedTuple):
    rows: Array
    codes: Array  # positions in classes_
    weights: Array

    def take(self, index: Array) -> "Targets":
        return Targets(*(field[index] for field in self))


def merge_repeats(rows: Array, Y: Array, weights: Array) -> tuple[Array, Array, Array]:
    """Each node of positive weight once, in order, with its mean target and its total weight.

    A copy of a node would otherwise stay in the fit that leaves that node out.
    """
    kept = np.flatnonzero(weights > 0)
    nodes, positions = np.unique(rows[kept], return_inverse=True)
    totals = np.bincount(positions, weights[kept])
    shares = weights[kept] / totals[positions]
    return nodes, sp.csr_array((shares, (positions, kept)), (len(nodes), len(Y))) @ Y, totals


def join_edgeless(first: Samples, second: Samples) -> Samples:
    """Two plain matrices as one graph without edges."""
    parts: list[Any] = [first.features, second.features]
    features: Matrix
    if any(map(sp.issparse, parts)):
        features = sp.vstack([sp.csr_array(part) for part in parts], format="csr")
    else:
        features = np.vstack(parts)
    return Samples(features, sp.eye_array(features.shape[0], format="csr"), first.rows)


def check_scores(scores: Array) -> Array:
    if not np.isfinite(scores).all():
        raise ValueError("The features of X are so large that the model overflows; scale them.")
    return scores


def check_labels(X: Any, y: Any, n_samples: int, name: str = "y") -> Array:
    if y is None:
        raise ValueError(f"This classifier requires {name} to be passed, but the target y is None.")
    y = column_or_1d(in_order_of(X, y, name), warn=True)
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


def check_sample_weight(X: Any, sample_weight: Any, n_samples: int) -> Array:
    if sample_weight is None:
        return np.ones(n_samples)
    sample_weight = in_order_of(X, sample_weight, "sample_weight")
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_samples, sample_weight)
    weights = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (n_samples,) or (weights < 0).any():
        raise ValueError(f"sample_weight must hold {n_samples} numbers, none of them negative.")
    if not weights.any():
        raise ValueError("Every sample weight is zero; at least one must be positive.")
    return weights
