"""The canonical form of a graph's edges."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array
from skgraph.graph._labels import Labels, encode_labels, no_labels
from skgraph.graph._tables import is_pandas

MAX_SIZE = np.iinfo(np.int32).max


class Arcs(NamedTuple):
    """Directed arcs in compressed rows, sorted by source, target and label key.

    An undirected edge is two arcs, and a self-loop is one. Weights are positive and finite.
    Two arcs have the same ends only if their labels differ.
    """

    indptr: Array
    targets: Array
    weights: Array
    labels: Labels

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1

    @property
    def sources(self) -> Array:
        return np.repeat(np.arange(self.n_nodes, dtype=np.int32), np.diff(self.indptr))

    def has_parallel_arcs(self) -> bool:
        if self.labels.values is None:
            return False
        return bool(((np.diff(self.targets) == 0) & (np.diff(self.sources) == 0)).any())

    def is_symmetric(self) -> bool:
        sources = self.sources
        # A stable sort by target leaves the reversed arcs in canonical order.
        reverse = np.argsort(self.targets, kind="stable")
        return (
            np.array_equal(self.targets[reverse], sources)
            and np.array_equal(sources[reverse], self.targets)
            and np.array_equal(self.weights[reverse], self.weights)
            and np.array_equal(self.labels.keys[reverse], self.labels.keys)
        )


def build_arcs(
    n_nodes: int,
    sources: Any,
    targets: Any,
    weights: Any = None,
    labels: Labels | None = None,
    *,
    mirror: bool = False,
    add_repeats: bool = True,
    ids: Sequence[Any] | None = None,
) -> Arcs:
    """Canonical arcs from a list of them. An arc of weight zero is no arc.

    `mirror` adds the reverse of each arc. Repeats of an arc with one label add their weights,
    or else must agree and count once. `ids` names the nodes in errors.
    """
    if max(n_nodes, len(sources) * (1 + mirror)) > MAX_SIZE:
        raise ValueError(f"A graph holds at most {MAX_SIZE:,} nodes and as many stored entries.")
    sources, targets = np.asarray(sources, dtype=np.int64), np.asarray(targets, dtype=np.int64)
    names = range(n_nodes) if ids is None else ids
    labels = no_labels(len(sources)) if labels is None else labels
    weights = _check_weights(weights, sources, targets, names)

    if mirror:
        # Mirrored arcs keep their order, so both directions add their repeats up alike.
        sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        twice = np.flatnonzero(sources != targets)
        origin = np.concatenate([np.arange(len(sources)), twice])
        sources, targets = (
            np.concatenate([sources, targets[twice]]),
            np.concatenate([targets, sources[twice]]),
        )
        weights, labels = weights[origin], labels.take(origin)

    cells = sources * n_nodes + targets
    if labels.values is None:
        order = cells.argsort(kind="stable")
    else:
        order = np.lexsort((labels.keys, cells))
    cells, keys, weights = cells[order], labels.keys[order], weights[order]
    repeats = (cells[1:] == cells[:-1]) & (keys[1:] == keys[:-1])
    if repeats.any():
        first = np.flatnonzero(np.r_[True, ~repeats])
        if not add_repeats and len(clash := np.flatnonzero(repeats & (np.diff(weights) != 0))):
            at = clash[0]
            raise ValueError(
                f"Edge {names[sources[order[at]]], names[targets[order[at]]]} is listed twice, "
                f"with weights {weights[at]:g} and {weights[at + 1]:g}. "
                "Combine them, or pass directed=True if they are its two directions."
            )
        weights = np.add.reduceat(weights, first) if add_repeats else weights[first]
        order = order[first]
    if not weights.all():
        order, weights = order[weights > 0], weights[weights > 0]

    indptr = sources[order].searchsorted(np.arange(n_nodes + 1)).astype(np.int32)
    return Arcs(indptr, targets[order].astype(np.int32), weights, labels.take(order))


def _check_weights(weights: Any, sources: Array, targets: Array, names: Sequence[Any]) -> Array:
    if weights is None:
        return np.ones(len(sources))
    try:
        values = np.asarray(weights, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Edge weights must be numbers: {error}") from None
    if values.shape != sources.shape:
        raise ValueError(
            f"weights has shape {values.shape}; give one for each of the {len(sources)} edges."
        )
    # The upper bound keeps every sum of weights finite.
    valid = (values >= 0) & (values <= 1e290)
    if not valid.all():
        at = valid.argmin()
        raise ValueError(
            f"Edge {names[sources[at]], names[targets[at]]} has weight {values[at]}. Weights "
            "must be finite and not negative: remove or rescale such edges."
        )
    return values


def arcs_from_matrix(adjacency: Any, edge_labels: Mapping[Any, Any] | None = None) -> Arcs:
    if is_pandas(adjacency) and adjacency.ndim == 2:
        rows, columns = list(adjacency.index), list(adjacency.columns)
        if rows != columns and set(rows) == set(columns):
            adjacency = adjacency[rows]
    if hasattr(adjacency, "is_multigraph"):
        raise TypeError("Graph takes an adjacency matrix; use Graph.from_networkx for this.")
    matrix: Any = adjacency if sp.issparse(adjacency) else np.asarray(adjacency)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"An adjacency matrix must be square; got {type(adjacency).__name__} of shape "
            f"{matrix.shape}. For a list of edges, use Graph.from_edges."
        )
    if matrix.dtype.kind not in "biufO":
        raise ValueError(f"An adjacency matrix must hold real numbers; got {matrix.dtype}.")
    if not isinstance(matrix, np.ndarray):
        matrix = sp.csr_array(matrix, copy=True)
        matrix.sum_duplicates()
        entries = matrix.tocoo(copy=False)
        arcs = build_arcs(matrix.shape[0], entries.row, entries.col, entries.data)
    else:
        sources, targets = np.nonzero(matrix != 0)
        arcs = build_arcs(len(matrix), sources, targets, matrix[sources, targets])
    return arcs if edge_labels is None else attach_labels(arcs, edge_labels, range(arcs.n_nodes))


def attach_labels(arcs: Arcs, edge_labels: Mapping[Any, Any], ids: Sequence[Any]) -> Arcs:
    """Label unlabelled arcs. Where all have a reverse, one direction's label serves both."""
    if not isinstance(edge_labels, Mapping):
        raise TypeError("edge_labels must be a dict from (i, j) pairs to labels.")
    edges = [(ids[i], ids[j]) for i, j in zip(arcs.sources, arcs.targets, strict=True)]
    known = set(edges)
    for edge in edge_labels:
        if edge not in known:
            raise ValueError(f"edge_labels has a label for {edge!r}, which is not an edge.")
    if all(edge[::-1] in known for edge in edges):
        edge_labels = {edge[::-1]: label for edge, label in edge_labels.items()} | dict(edge_labels)
    labels = encode_labels([edge_labels.get(edge) for edge in edges], "edge", edges)
    return arcs._replace(labels=labels)
