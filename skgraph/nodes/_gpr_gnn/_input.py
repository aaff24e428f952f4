"""What the network needs of its input: features of like size, and the nodes around some rows."""

import warnings
from typing import Any

import numpy as np

from skgraph._typing import Array, Matrix
from skgraph.graph import NodeSet, features_equal
from skgraph.nodes._common import Samples, reach

# Under dropout, a column this many times the size of a typical one drowns all the others.
LARGE_COLUMN = 50


def warn_of_a_large_column(features: Matrix, names: Array | None) -> None:
    """A column's size is the mean magnitude of its entries that are not zero."""
    if isinstance(features, np.ndarray):
        totals = np.abs(features).sum(axis=0, dtype=np.float64)
        counts = np.count_nonzero(features, axis=0)
    else:
        totals = np.bincount(features.indices, np.abs(features.data))
        counts = np.bincount(features.indices)
    sizes = totals / np.maximum(counts, 1)
    if not sizes.any():
        return
    ratio = sizes.max() / np.quantile(sizes[sizes > 0], 0.5, method="lower")
    if ratio > LARGE_COLUMN:
        column = int(sizes.argmax()) if names is None else names[sizes.argmax()]
        warnings.warn(
            f"The feature column {column!r} is {ratio:,.0f} times as large as a typical one, so "
            "the network may learn nothing from the others. Put "
            "NodeFeatureTransformer(StandardScaler()) before it in a Pipeline, or MaxAbsScaler "
            "for sparse features.",
            stacklevel=4,
        )


def surroundings(samples: Samples, n_hops: int) -> Samples:
    """The part of the graph that the rows' results depend on, if that is a small one."""
    features, smoother, rows = samples
    nodes = np.unique(rows)
    for _ in range(n_hops):
        nodes = reach([smoother], nodes)
        if 2 * len(nodes) > features.shape[0]:
            return samples
    return Samples(features[nodes], smoother[nodes][:, nodes], nodes.searchsorted(rows))


def share_a_graph(X: Any, X_val: Any) -> bool:
    """X's own features may differ there, since they come from a transformer's fit_transform."""
    if not (isinstance(X, NodeSet) and isinstance(X_val, NodeSet)):
        return False
    first, second = X.graph, X_val.graph
    if first is second:
        return True
    others = (
        np.setdiff1d(np.arange(first.n_nodes), X.indices) if len(X) < first.n_nodes else X.indices
    )
    return first.with_node_features(None) == second.with_node_features(None) and features_equal(
        NodeSet(first, others).features, NodeSet(second, others).features
    )
