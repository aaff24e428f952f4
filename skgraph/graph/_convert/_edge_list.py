"""Graphs from lists and tables of edges."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from skgraph.graph._arcs import Arcs, build_arcs
from skgraph.graph._labels import encode_labels, is_missing
from skgraph.graph._tables import as_list, check_ids, find_ids, index_ids, is_pandas


def read_edges(
    edges: Any,
    node_ids: Any,
    weights: Any,
    edge_labels: Any,
    directed: bool,
    node_features: Any,
    node_labels: Any,
) -> tuple[Arcs, list[Any]]:
    """The arcs of an edge list, and its node ids in order."""
    sources, targets = _endpoints(edges)
    if node_ids is not None:
        ids = as_list(node_ids)
    elif is_pandas(node_features):
        ids = as_list(node_features.index)
    else:
        ids = list(dict.fromkeys(chain.from_iterable(zip(sources, targets, strict=True))))
        _refuse_ambiguous_order(ids, node_features, node_labels)
    positions = index_ids(check_ids(ids, len(ids)))
    labels = None
    if edge_labels is not None:
        if isinstance(edge_labels, Mapping | str) or len(edge_labels) != len(sources):
            raise ValueError(f"edge_labels must list one label for each of {len(sources)} edges.")
        labels = encode_labels(edge_labels, "the edge in row")
    arcs = build_arcs(
        len(ids),
        find_ids(sources, positions, "edges"),
        find_ids(targets, positions, "edges"),
        weights,
        labels,
        mirror=not directed,
        add_repeats=False,
        ids=ids,
    )
    return arcs, ids


def _endpoints(edges: Any) -> tuple[list[Any], list[Any]]:
    advice = "edges must be pairs of node ids; pass weights and edge_labels separately"
    if getattr(edges, "ndim", None) == 2:
        if edges.shape[1] != 2:
            raise ValueError(f"{advice}. Got shape {tuple(edges.shape)}, not two columns.")
        table = edges.iloc if is_pandas(edges) else edges
        sources, targets = as_list(table[:, 0]), as_list(table[:, 1])
    else:
        sources, targets = [], []
        for row, edge in enumerate(edges):
            if isinstance(edge, str) or not hasattr(edge, "__len__") or len(edge) != 2:
                raise ValueError(f"{advice}. Row {row} is {edge!r}.")
            source, target = as_list(edge)
            sources.append(source)
            targets.append(target)
    for column in (sources, targets):
        if any(map(is_missing, set(column))):
            row = next(row for row, node in enumerate(column) if is_missing(node))
            raise ValueError(f"Row {row} of edges has a missing node id. Remove or fill it.")
    return sources, targets


def _refuse_ambiguous_order(ids: list[Any], node_features: Any, node_labels: Any) -> None:
    """Rows without ids follow first appearance, which surprises when the ids are row numbers."""
    by_position = node_features is not None or not (
        node_labels is None or isinstance(node_labels, Mapping) or is_pandas(node_labels)
    )
    numbers = range(len(ids))
    if by_position and ids != list(numbers) and set(ids) == set(numbers):
        raise ValueError(
            "The nodes first appear in edges out of numerical order, so it is unclear which row "
            f"of the features or labels is whose. Pass node_ids=range({len(ids)}) if row i is "
            "node i."
        )
