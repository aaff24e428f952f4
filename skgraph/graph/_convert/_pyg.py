"""Conversion from PyTorch Geometric's ``Data``, without importing it."""

from typing import Any

import numpy as np

from skgraph._typing import Array
from skgraph.graph._arcs import Arcs, build_arcs
from skgraph.graph._labels import Labels, encode_labels, encode_rows


def is_pyg(item: Any) -> bool:
    # Its data sets forward attributes too, but only a graph is a key-value store.
    return hasattr(item, "to_dict") and hasattr(item, "edge_index")


def read_pyg(data: Any) -> tuple[Arcs, Array | None, Labels | None]:
    """The arcs, node features and node labels of a ``Data`` object."""
    n_nodes = data.num_nodes or 0
    edge_index = _field(data, "edge_index")
    if edge_index is None:
        if any(getattr(data, name, None) is not None for name in ("adj", "adj_t")):
            raise ValueError("This Data object has no edge_index; apply ToSparseTensor later.")
        edge_index = np.zeros((2, 0), dtype=int)
    if edge_index.ndim != 2 or len(edge_index) != 2:
        raise ValueError(f"edge_index must have two rows; got shape {edge_index.shape}.")
    if len(unknown := edge_index[(edge_index < 0) | (edge_index >= n_nodes)]):
        raise ValueError(f"edge_index has the unknown node {unknown[0]}; num_nodes is {n_nodes}.")

    weights, attributes = _field(data, "edge_weight", "weight"), _field(data, "edge_attr")
    if (
        attributes is not None
        and attributes.dtype.kind == "f"
        and attributes.size == len(attributes)
    ):
        weights, attributes = attributes if weights is None else weights, None
    arc_labels = _labels(data, ("edge_type", "edge_label"), attributes, edge_index.shape[1])
    weights = None if weights is None else weights.ravel()
    arcs = build_arcs(n_nodes, edge_index[0], edge_index[1], weights, arc_labels)

    features = _field(data, "x")
    if features is not None and features.ndim == 1:
        features = features[:, None]
    return arcs, features, _labels(data, ("label",), features, n_nodes)


def _field(data: Any, *names: str) -> Array | None:
    for name in names:
        value = getattr(data, name, None)
        if hasattr(value, "detach"):
            return value.detach().cpu().to_dense().numpy()  # type: ignore[union-attr]
        if value is not None:
            return np.asarray(value)
    return None


def _labels(data: Any, names: tuple[str, ...], table: Array | None, count: int) -> Labels | None:
    """Labels from a field of that name, or else from a table whose rows are categories."""
    # Beside edge_label_index, edge_label holds the targets of link prediction.
    named = _field(data, *(name for name in names if not hasattr(data, f"{name}_index")))
    if named is not None and named.shape[:1] == (count,):
        return encode_labels(named, "row")
    if table is None or not table.size:
        return None
    if len(table) != count:
        raise ValueError(f"x or edge_attr has {len(table)} rows where {count} belong.")
    table = table.reshape(count, -1)
    ones = (table == 1).sum(axis=1)
    one_hot = ones[0] > 0 and (ones == ones[0]).all() and np.count_nonzero(table) == ones.sum()
    if one_hot and table.shape[1] > 1:
        return encode_rows(np.nonzero(table)[1].reshape(count, -1))
    whole = table.shape[1] == 1 and np.isfinite(table).all() and (table == table.round()).all()
    return encode_rows(table) if whole or table.dtype.kind in "iu" else None
