"""Refusing directed graphs, for the methods that need a symmetric matrix."""

from skgraph._compiled import compiled
from skgraph._typing import Array
from skgraph.kernels._common._batch import Batch


def refuse_directed(batch: Batch, user: str, instead: str) -> None:
    node = _unmatched_node(batch.indptr, batch.targets, batch.weights, batch.edge_labels)
    if node >= 0:
        index = batch.first + batch.node_bounds.searchsorted(node, side="right") - 1
        raise ValueError(
            f"Graph {index} is directed: some edge has no reverse of equal weight and label. "
            f"{user} takes undirected graphs only. Make it symmetric, or use {instead}."
        )


@compiled
def _unmatched_node(indptr: Array, targets: Array, weights: Array, labels: Array) -> int:
    """A node with an arc whose reverse is missing or differs, or -1."""
    # Arcs are sorted, so the arcs into a node arrive in the order of its own.
    cursors = indptr.copy()
    for node in range(len(indptr) - 1):
        for arc in range(indptr[node], indptr[node + 1]):
            back = cursors[targets[arc]]
            if back == indptr[targets[arc] + 1] or targets[back] != node:
                return node
            if weights[back] != weights[arc] or labels[back] != labels[arc]:
                return node
            cursors[targets[arc]] += 1
    return -1
