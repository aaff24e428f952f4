"""Per-node data: ids, features and labels, checked and put in node order."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array, Matrix
from skgraph.graph._frames import as_list, column_at, column_names, copy_frame, is_frame, is_pandas
from skgraph.graph._labels import Labels, encode_labels, is_missing, no_labels, object_array
from skgraph.graph._names import as_text, is_numbering, refuse_twins
from skgraph.graph._numbers import numeric_features


def check_ids(node_ids: Iterable[Any], n_nodes: int) -> Array:
    if (
        isinstance(node_ids, np.ndarray)
        and node_ids.dtype == np.int64
        and node_ids.shape == (n_nodes,)
    ) and np.diff(np.sort(node_ids)).all():
        return node_ids.copy()
    ids = as_list(node_ids)
    if len(ids) != n_nodes:
        raise ValueError(f"node_ids has {len(ids)} entries; give one for each of {n_nodes} nodes.")
    _refuse_duplicates(ids, "node_ids")
    if all(type(node) is int and -(2**63) <= node < 2**63 for node in ids):
        return np.array(ids, dtype=np.int64)
    if any(map(is_missing, ids)):
        raise ValueError("A node id is missing (None or NaN). Remove or fill those rows.")
    return object_array(ids)


def _refuse_duplicates(ids: list[Any], name: str) -> None:
    if len(set(ids)) != len(ids):
        node = Counter(ids).most_common(1)[0][0]
        raise ValueError(f"{name} has the duplicate id {node!r}. Each node may appear once.")


def index_ids(ids: Iterable[Any]) -> dict[Any, int]:
    return {node: position for position, node in enumerate(as_list(ids))}


def find_ids(wanted: Iterable[Any], positions: Mapping[Any, int], name: str) -> Array:
    try:
        return np.array([positions[node] for node in as_list(wanted)], dtype=np.int64)
    except KeyError as error:
        refuse_twins(positions, error.args, name)
        raise ValueError(
            f"{name} has the unknown node id {error.args[0]!r}. "
            "Add that node to the graph, or remove it there."
        ) from None


def _row_positions(table: Any, ids: Array | None, n_nodes: int, name: str) -> Array:
    """The node that each row of a pandas object describes."""
    index, in_order = as_list(table.index), np.arange(n_nodes)
    nodes = as_list(in_order if ids is None else ids)
    if index == nodes:
        return in_order
    positions = index_ids(nodes)
    # pandas numbers the rows when nobody named them, and those numbers are not ids.
    is_unnamed = is_numbering(index) and not all(row in positions for row in index)
    if len(index) == n_nodes and (ids is None or is_unnamed):
        texts, own = list(map(as_text, index)), list(map(as_text, nodes))
        if texts == own or set(texts) != set(own):
            return in_order
        if ids is not None:
            refuse_twins(nodes, index, f"The index of {name}")
        raise ValueError(
            f"The index of {name} holds the nodes' numbers in another order, so it is unclear "
            f"whether it names them. If so, pass {name}.sort_index(); if its rows already follow "
            f"the nodes, {name}.reset_index(drop=True)."
        )
    _refuse_duplicates(index, f"The index of {name}")
    return find_ids(index, positions, name)


def name_rows(values: Any, node_ids: Any) -> Any:
    """A pandas object that shares its index with the column of ids, indexed by those ids."""
    if not (is_pandas(values) and is_pandas(node_ids) and values.index.equals(node_ids.index)):
        return values
    return values.set_axis(node_ids.to_numpy(), axis=0)


def check_node_labels(labels: Any, ids: Array | None, n_nodes: int) -> Labels:
    if labels is None:
        return no_labels(n_nodes)
    if isinstance(labels, Labels):
        return labels
    names = range(n_nodes) if ids is None else ids.tolist()
    if isinstance(labels, Mapping):
        rows, values = find_ids(labels, index_ids(names), "node_labels"), list(labels.values())
    elif is_pandas(labels):
        rows, values = _row_positions(labels, ids, n_nodes, "node_labels"), labels.to_numpy(object)
    else:
        values = as_list(labels)
        if len(values) != n_nodes:
            raise ValueError(
                f"node_labels has {len(values)} entries for {n_nodes} nodes. "
                "Give one for each node, or a dict by node id."
            )
        return encode_labels(values, "node", names)
    ordered = np.full(n_nodes, None)
    ordered[rows] = object_array(values)
    return encode_labels(ordered, "node", names)


def check_features(features: Any, ids: Array | None, n_nodes: int) -> Any:
    """A private copy of the features: a float array, a canonical CSR array or a data frame."""
    if features is None:
        return None
    if is_pandas(features):
        features = features.to_frame() if features.ndim == 1 else features
        if ids is not None or len(features) == n_nodes:
            rows = _row_positions(features, ids, n_nodes, "node_features")
            if ids is not None and len(absent := np.setdiff1d(np.arange(n_nodes), rows)):
                raise ValueError(
                    f"node_features has no row for node {as_list(ids)[absent[0]]!r}; add one."
                )
            features = features.iloc[rows.argsort()]
    features = copy_frame(features) if is_frame(features) else _float_matrix(features)
    if len(features.shape) != 2 or features.shape[0] != n_nodes:
        raise ValueError(
            f"node_features has shape {features.shape}; it needs two axes, "
            f"and one row for each of the {n_nodes} nodes."
        )
    numbers = features.select_dtypes("floating") if is_pandas(features) else features
    if is_pandas(numbers) or not is_frame(numbers):
        # Missing values are left for an imputer, but none mends an infinite one.
        numeric_features(numbers, np.arange(n_nodes) if ids is None else ids, allow_missing=True)
    return features


def _float_matrix(features: Any) -> Matrix:
    if np.ma.isMaskedArray(features):
        features = np.ma.filled(features.astype(np.float64), np.nan)
    features = features if sp.issparse(features) else np.asarray(features)
    if features.dtype.kind not in "biufO":
        raise ValueError(
            f"node_features must hold real numbers; got {features.dtype}. Pass categories as "
            "node_labels, or in a DataFrame for NodeFeatureTransformer to encode."
        )
    dtype = np.float32 if features.dtype == np.float32 else np.float64
    if isinstance(features, np.ndarray):
        return np.array(features, dtype=dtype, order="C")
    matrix = sp.csr_array(features, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix.astype(dtype, copy=False)


def features_equal(first: Any, second: Any) -> bool:
    """Missing values equal each other."""
    if first is None or second is None:
        return first is second
    if first.shape != second.shape or is_frame(first) != is_frame(second):
        return False
    if is_frame(first):
        return column_names(first) == column_names(second) and all(
            _cells(first, position) == _cells(second, position)
            for position in range(first.shape[1])
        )
    if sp.issparse(first) or sp.issparse(second):
        a, b = sp.csr_array(first), sp.csr_array(second)
        parts = (a.indptr, b.indptr), (a.indices, b.indices), (a.data, b.data)
        return all(np.array_equal(x, y, equal_nan=True) for x, y in parts)
    return np.array_equal(first, second, equal_nan=True)


def _cells(table: Any, position: int) -> list[Any]:
    return [None if is_missing(cell) else cell for cell in as_list(column_at(table, position))]
