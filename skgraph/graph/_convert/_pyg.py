"""Conversion from PyTorch Geometric's ``Data``, without importing it."""

import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np

from skgraph._typing import Array
from skgraph.graph._arcs import build_arcs
from skgraph.graph._convert._attributes import Attributes, Parts
from skgraph.graph._labels import Labels, encode_labels


def is_pyg(item: Any) -> bool:
    # Its data sets forward attributes too, but only a graph is a key-value store.
    return hasattr(item, "to_dict") and hasattr(item, "node_stores")


def is_pyg_batch(item: Any) -> bool:
    return is_pyg(item) and hasattr(item, "to_data_list")


def read_pyg(data: Any, attributes: Attributes) -> Parts:
    if not is_pyg(data) and not hasattr(data, "edge_index"):
        raise TypeError(f"from_pyg takes one Data object; got {type(data).__name__}. Index it.")
    if hasattr(data, "edge_types"):
        raise TypeError(
            "HeteroData has several sets of nodes. Pass data.to_homogeneous(), with "
            "node_label='node_type' to keep the kinds of nodes; those of edges are read anyway."
        )
    n_nodes = data.num_nodes or 0
    sources, targets = _edge_index(data, n_nodes)
    weights, arc_labels = _read_edges(data, attributes, len(sources))
    arcs = build_arcs(n_nodes, sources, targets, weights, arc_labels)

    x, labels = _field(data, "x"), None
    if attributes.node_label is not None:
        labels = _named_labels(data, attributes.node_label, (), n_nodes) or _row_labels(x, n_nodes)
    columns = [] if x is None or attributes.node_features else [x]
    for name in attributes.node_features:
        if (column := _field(data, name)) is None or len(column) != n_nodes:
            raise ValueError(f"It has no attribute {name!r} with a row for each node; set it.")
        columns.append(column)
    return Parts(arcs, np.column_stack(columns) if columns else None, labels)


def _edge_index(data: Any, n_nodes: int) -> Array:
    edge_index = _field(data, "edge_index")
    if edge_index is None:
        if any(getattr(data, name, None) is not None for name in ("adj", "adj_t")):
            raise ValueError("This Data object has no edge_index; apply ToSparseTensor later.")
        return np.zeros((2, 0), dtype=int)
    if edge_index.ndim != 2 or len(edge_index) != 2:
        raise ValueError(f"edge_index must have two rows; got shape {edge_index.shape}.")
    if len(unknown := edge_index[(edge_index < 0) | (edge_index >= n_nodes)]):
        raise ValueError(f"edge_index has the unknown node {unknown[0]}; num_nodes is {n_nodes}.")
    return edge_index


def _read_edges(
    data: Any, attributes: Attributes, n_arcs: int
) -> tuple[Array | None, Labels | None]:
    """By default, edge_attr holds weights if it is one column of floats, and else labels."""
    weight, edge_label = attributes.weight, attributes.edge_label
    table = None if "edge_attr" in (weight, edge_label) else _field(data, "edge_attr")
    weights = None if weight is None else _field(data, *_names(weight, "weight", "edge_weight"))
    if table is not None and table.dtype.kind == "f" and table.size == len(table):
        if weight is not None and weights is None:
            weights = table
            if not table.all():
                raise ValueError(
                    "edge_attr is one column of floats, which is read as weights, but a weight of "
                    "0 would delete its edge. Pass edge_label='edge_attr' if it holds categories, "
                    "weight=None to ignore it, or weight='edge_attr' if zero does mean no edge."
                )
        table = None
    labels = None
    if edge_label is not None:
        labels = _named_labels(data, edge_label, ("edge_type", "edge_label"), n_arcs)
        if labels is None and (labels := _row_labels(table, n_arcs)) and not labels.keys.all():
            warnings.warn(
                "Rows of edge_attr hold continuous values, which are not read. Bin them into an "
                "attribute for edge_label, name one for weight, or pass edge_label=None.",
                stacklevel=2,
            )
    return None if weights is None else weights.ravel(), labels


def _names(chosen: Hashable, default: str, *usual: str) -> tuple[Hashable, ...]:
    """The attributes to try. A name that was chosen for other graphs in a list may be absent."""
    return (*usual, default) if chosen == default else (chosen, *usual)


def _field(data: Any, *names: Hashable) -> Array | None:
    for name in names:
        value = getattr(data, name, None) if isinstance(name, str) else None
        if hasattr(value, "detach"):
            return value.detach().cpu().to_dense().numpy()  # type: ignore[union-attr]
        if value is not None:
            return np.asarray(value)
    return None


def _named_labels(data: Any, chosen: Hashable, usual: tuple[str, ...], count: int) -> Labels | None:
    if chosen != "label" and (values := _field(data, chosen)) is not None:
        if values.shape[:1] != (count,):
            raise ValueError(f"{chosen!r} has the shape {values.shape}, where {count} rows belong.")
        if values.dtype.kind not in "biuf" or (values != values.round()).any():
            return encode_labels(values, f"{chosen!r}, in row")
        return _row_labels(values.astype(np.int64), count)
    # Beside edge_label_index, edge_label holds the targets of link prediction.
    values = _field(
        data, *(name for name in usual or ["label"] if not hasattr(data, f"{name}_index"))
    )
    return (
        encode_labels(values, "row")
        if values is not None and values.shape[:1] == (count,)
        else None
    )


def _row_labels(table: Array | None, count: int) -> Labels | None:
    """A label for each row that is a category, from that row and the table's type alone.

    One whole number is itself. A row of zeros and ones is the position of its one, or the
    positions of several. Any other row of an integer table is its numbers.
    """
    if table is None or not table.size:
        return None
    if len(table) != count:
        raise ValueError(f"x or edge_attr has {len(table)} rows where {count} belong.")
    table = table.reshape(count, -1)
    is_category = ((table == 0) | (table == 1)).all(axis=1) | (table.dtype.kind in "iu")
    if table.shape[1] == 1:
        is_category |= np.isfinite(table[:, 0]) & (table[:, 0] == table[:, 0].round())
    labels: list[Any] = [None] * count
    known: dict[bytes, Any] = {}
    for row in np.flatnonzero(is_category).tolist():
        if (content := table[row].tobytes()) not in known:
            known[content] = _row_label(table[row].astype(np.int64))
        labels[row] = known[content]
    return encode_labels(labels, "row")


def _row_label(row: Array) -> Any:
    ones = np.flatnonzero(row == 1)
    # The positions of a row of only ones, (0, 1, 2), would equal another row's numbers.
    parts = ones if 0 < len(ones) == np.count_nonzero(row) < len(row) else row
    return parts.item() if len(parts) == 1 else tuple(parts.tolist())
