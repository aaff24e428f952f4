"""Graphs from adjacency matrices, and from tables whose rows and columns name the nodes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph.graph._arcs import Arcs, build_arcs
from skgraph.graph._frames import as_list, column_names, is_frame, is_pandas
from skgraph.graph._labels import encode_labels
from skgraph.graph._names import are_integers, as_text, is_numbering
from skgraph.graph._numbers import numeric_features


def read_matrix(adjacency: Any, edge_labels: Any, node_ids: Any) -> tuple[Arcs, Any]:
    """The arcs, and the node ids: those given, or else a table's own."""
    if is_frame(adjacency) and adjacency.shape[0] == adjacency.shape[1]:
        names, columns = _name_nodes(adjacency)
        values = numeric_features(adjacency, np.arange(len(columns)), allow_missing=True)
        adjacency = values[:, columns]
        if node_ids is None:
            node_ids = names
        elif names is not None and set(node_ids := as_list(node_ids)) == set(names):
            places = {name: place for place, name in enumerate(names)}
            order = [places[node] for node in node_ids]
            adjacency = adjacency[order][:, order]
    arcs = arcs_from_matrix(adjacency)
    if edge_labels is not None:
        arcs = attach_labels(arcs, edge_labels, range(arcs.n_nodes))
    return arcs, node_ids


def _name_nodes(table: Any) -> tuple[list[Any] | None, list[int]]:
    """The names of a square table's nodes, if it has any, and the column of each row's node."""
    columns, in_order = column_names(table), list(range(table.shape[0]))
    rows = as_list(table.index) if is_pandas(table) else in_order
    # A file's header is text even where its index is numbers.
    places = {as_text(name): place for place, name in enumerate(columns)}
    if len(places) == len(rows) and set(map(as_text, rows)) == set(places):
        return None if is_numbering(rows) else rows, [places[as_text(name)] for name in rows]
    if rows == columns:  # Names that repeat are no ids.
        return None, in_order
    for numbered, named in ((rows, columns), (columns, rows)):
        if is_numbering(numbered) and not (are_integers(named) and set(named) & set(numbered)):
            are_ids = is_pandas(table) and len(set(named)) == len(named)
            return named if are_ids else None, in_order
    odd = next((name for name in rows if as_text(name) not in places), rows[0])
    raise ValueError(
        f"The rows and columns of this adjacency table name different nodes: no one column is "
        f"{odd!r}. Give both all names, as in `table.reindex(index=names, columns=names, "
        "fill_value=0)`, or pass `table.to_numpy()` if row i and column i are one node."
    )


def arcs_from_matrix(adjacency: Any) -> Arcs:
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
        return build_arcs(matrix.shape[0], entries.row, entries.col, entries.data)
    sources, targets = np.nonzero(matrix != 0)
    return build_arcs(len(matrix), sources, targets, matrix[sources, targets])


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
