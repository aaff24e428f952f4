"""Graphs from lists and tables of edges."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from skgraph._checks import check_choice
from skgraph._compiled import factorize
from skgraph._typing import Array
from skgraph.graph._alignment import has_shuffled_numbers
from skgraph.graph._arcs import FEW_ARCS, Arcs, build_arcs
from skgraph.graph._frames import as_list, column_at, column_names, is_frame, is_pandas, to_floats
from skgraph.graph._labels import encode_labels, is_missing, object_array
from skgraph.graph._names import is_numbering, refuse_twins
from skgraph.graph._tables import check_ids, find_ids, index_ids

PAIRS = "edges must be pairs of node ids"


class EdgeList(NamedTuple):
    """The arguments of `Graph.from_edges` that describe the edges."""

    edges: Any
    source: Hashable
    target: Hashable
    weights: Any
    labels: Any
    directed: bool
    repeats: str


def read_edges(
    edge_list: EdgeList, node_ids: Any, node_features: Any, node_labels: Any
) -> tuple[Arcs, Array]:
    """The arcs of an edge list, and its node ids in order."""
    edges, _, _, weights, labels, directed, repeats = edge_list
    check_choice(repeats, "repeats", ["merge", "sum", "count"])
    if repeats == "count" and weights is not None:
        raise ValueError("repeats='count' makes the weights; pass 'sum' to add those given.")
    ends, ids = _number_nodes(*_endpoints(edge_list))
    if node_ids is None and is_pandas(node_features):
        node_ids = node_features.index
    if node_ids is None:
        _refuse_unclear_ids(ids, node_features, node_labels)
    else:
        listed, node_ids = ids, as_list(node_ids)
        ids = check_ids(node_ids, len(node_ids))
        ends = find_ids(listed, index_ids(ids), "edges")[ends]

    weights, labels = _column(edges, weights, "weights"), _column(edges, labels, "edge_labels")
    if labels is not None:
        if isinstance(labels, Mapping | str) or len(labels) != len(ends):
            raise ValueError(f"edge_labels must list one label for each of {len(ends)} edges.")
        labels = encode_labels(labels, "the edge in row")
    arcs = build_arcs(
        len(ids),
        ends[:, 0],
        ends[:, 1],
        _as_weights(weights),
        labels,
        mirror=not directed,
        add_repeats=repeats != "merge",
        ids=ids.tolist(),
    )
    return arcs, ids


def _named_column(table: Any, name: Hashable, argument: str) -> Any:
    if not is_frame(table):
        raise ValueError(f"{argument}={name!r} names a column, but edges is not a data frame.")
    names = column_names(table)
    if names.count(name) != 1:
        raise ValueError(f"{argument}={name!r} must name exactly one of the columns {names}.")
    return column_at(table, names.index(name))


def _column(edges: Any, values: Any, argument: str) -> Any:
    """One value for each edge, from a column's name or from the values."""
    if isinstance(values, str | int):
        return _named_column(edges, values, argument)
    if not (is_pandas(edges) and is_pandas(values)) or values.index.equals(edges.index):
        return values
    own, other = as_list(edges.index), as_list(values.index)
    if is_numbering(other) and set(own) != set(other):
        return values
    if is_numbering(other) or not values.index.is_unique or not set(own) <= set(other):
        raise ValueError(
            f"The index of {argument} differs from that of edges, so it is unclear which row is "
            f"whose. Pass {argument}.loc[edges.index], or {argument}.to_numpy() to go by position."
        )
    return values.loc[edges.index]


def _as_weights(weights: Any) -> Any:
    """Nullable columns hold gaps that numpy cannot convert."""
    if is_pandas(weights) and weights.ndim == 1:
        try:
            return to_floats(weights)
        except TypeError as error:
            raise ValueError(
                f"Edge weights must be numbers, but column {weights.name!r} is not: {error}."
            ) from None
    return weights


def _endpoints(edge_list: EdgeList) -> tuple[Any, Any]:
    edges, source, target = edge_list[:3]
    if source is not None or target is not None:
        return _named_column(edges, source, "source"), _named_column(edges, target, "target")
    if is_frame(edges):
        names = column_names(edges)
        if len(names) != 2:
            raise ValueError(
                f"{PAIRS}, but it has the columns {names}, not two columns. Name those to read in "
                "source, target, weights and edge_labels."
            )
        is_reversed = [str(name).lower() for name in names] in (
            ["target", "source"],
            ["to", "from"],
        )
        first = int(is_reversed and edge_list.directed)
        return column_at(edges, first), column_at(edges, 1 - first)
    advice = f"{PAIRS}; pass weights and edge_labels separately"
    if getattr(edges, "ndim", None) == 2:
        if edges.shape[1] != 2:
            raise ValueError(f"{advice}. Got shape {tuple(edges.shape)}, not two columns.")
        return edges[:, 0], edges[:, 1]
    sources, targets = [], []
    for row, edge in enumerate(edges):
        if isinstance(edge, str | Mapping) or not hasattr(edge, "__len__") or len(edge) != 2:
            raise ValueError(f"{advice}. Row {row} is {edge!r}.")
        first, second = edge if type(edge) is tuple else as_list(edge)
        sources.append(first)
        targets.append(second)
    return sources, targets


def _number_values(values: Sequence[Any]) -> tuple[Array, list[Any]]:
    """Each value's number by first appearance, and the distinct values."""
    if is_pandas(values):
        codes, distinct = values.factorize(use_na_sentinel=False)  # type: ignore[attr-defined]
        return codes, as_list(distinct)
    values, first_rows = as_list(values), dict[Any, int]()
    firsts = np.fromiter(map(first_rows.setdefault, values, count()), np.int64, len(values))
    return (np.cumsum(firsts == np.arange(len(values))) - 1)[firsts], list(first_rows)


def _number_nodes(sources: Any, targets: Any) -> tuple[Array, Array]:
    """The positions of each edge's two ends, and the ids in their order of first appearance."""
    if len(sources) > FEW_ARCS and not isinstance(sources, list):
        heads = [np.asarray(column[:1]) for column in (sources, targets)]
        if all(head.dtype.kind == "i" for head in heads):
            pairs = np.column_stack([np.asarray(sources), np.asarray(targets)])
            if pairs.dtype.kind == "i":  # A gap further down makes it a float.
                codes, firsts = factorize(pairs.astype(np.int64, copy=False).ravel())
                return codes.reshape(-1, 2), pairs.ravel()[firsts].astype(np.int64)

    (source_codes, source_ids), (target_codes, target_ids) = map(_number_values, (sources, targets))
    merged, ids = _number_values(source_ids + target_ids)
    ends = merged[np.column_stack([source_codes, target_codes + len(source_ids)])]
    if missing := [code for code, node in enumerate(ids) if is_missing(node)]:
        row = np.isin(ends, missing).any(axis=1).argmax()
        raise ValueError(f"Row {row} of edges has a missing node id. Remove or fill it.")
    firsts = np.full(len(ids), ends.size)
    np.minimum.at(firsts, ends.ravel(), np.arange(ends.size))
    order = firsts.argsort()
    return order.argsort()[ends], object_array(ids)[order]


def _refuse_unclear_ids(ids: Array, node_features: Any, node_labels: Any) -> None:
    if ids.dtype == object and len(set(map(type, ids))) > 1:
        refuse_twins(ids, ids, "edges")
    if is_frame(node_features):
        raise ValueError(
            "This table of node features has no index, so it is unclear which row is whose. Pass "
            "its column of ids as node_ids, and the other columns as node_features."
        )
    # Rows without ids follow first appearance, which surprises when the ids are row numbers.
    by_position = node_features is not None or not (
        node_labels is None or isinstance(node_labels, Mapping) or is_pandas(node_labels)
    )
    if by_position and has_shuffled_numbers(ids):
        raise ValueError(
            "The nodes first appear in edges out of numerical order, so it is unclear which row "
            f"of the features or labels is whose. Pass node_ids=range({len(ids)}) if row i is "
            "node i."
        )
