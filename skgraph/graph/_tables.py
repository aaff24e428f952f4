"""Per-node data: ids, features and labels, checked and put in node order."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array, Matrix
from skgraph.graph._labels import Labels, encode_labels, is_missing, no_labels, object_array


def is_pandas(table: Any) -> bool:
    return hasattr(table, "iloc")


def as_list(items: Iterable[Any]) -> list[Any]:
    """A list of plain Python values, from an array, a tensor, a Series or any iterable."""
    return items.tolist() if hasattr(items, "tolist") else list(items)


def take_rows(table: Any, rows: Array) -> Any:
    return table.iloc[rows] if is_pandas(table) else table[rows]


def check_ids(node_ids: Iterable[Any], n_nodes: int) -> Array:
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
        raise ValueError(
            f"{name} has the unknown node id {error.args[0]!r}. "
            "Add that node to the graph, or remove it there."
        ) from None


def _row_positions(table: Any, ids: Array | None, n_nodes: int, name: str) -> Array:
    """The node that each row of a pandas object describes."""
    if ids is None and len(table) == n_nodes:
        return np.arange(n_nodes)
    index = as_list(table.index)
    positions = index_ids(range(n_nodes) if ids is None else ids)
    # pandas numbers the rows when nobody named them, and those numbers are not ids.
    if index == list(range(n_nodes)) and not all(row in positions for row in index):
        return np.arange(n_nodes)
    _refuse_duplicates(index, f"The index of {name}")
    return find_ids(index, positions, name)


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
    """A private copy of the features: a float array, a canonical CSR array or a DataFrame."""
    if features is None:
        return None
    names: Any = range(n_nodes) if ids is None else ids
    if is_pandas(features):
        features = features.to_frame() if features.ndim == 1 else features
        if ids is not None:
            rows = _row_positions(features, ids, n_nodes, "node_features")
            if len(absent := np.setdiff1d(np.arange(n_nodes), rows)):
                raise ValueError(
                    f"node_features has no row for node {as_list(ids)[absent[0]]!r}; add one."
                )
            features = features.iloc[rows.argsort()]
        features = features.copy()
    else:
        features = _float_matrix(features)
    if features.ndim != 2 or features.shape[0] != n_nodes:
        raise ValueError(
            f"node_features has shape {features.shape}; it needs two axes, "
            f"and one row for each of the {n_nodes} nodes."
        )
    _refuse_gaps(features, names)
    return features


def _float_matrix(features: Any) -> Matrix:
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


def _refuse_gaps(features: Any, names: Sequence[Any]) -> None:
    if is_pandas(features):
        gaps = features.isna() | features.isin([np.inf, -np.inf])
        rows = np.flatnonzero(gaps.to_numpy(bool).any(axis=1))
    elif isinstance(features, sp.csr_array):
        entries = np.flatnonzero(~np.isfinite(features.data))
        rows = features.indptr.searchsorted(entries, side="right") - 1
    else:
        rows = np.flatnonzero(~np.isfinite(features).all(axis=1))
    if len(rows):
        raise ValueError(
            f"Node {as_list(names)[rows[0]]!r} has a NaN or infinite feature. "
            "Fill such values before you build the graph, for example with SimpleImputer."
        )


def features_equal(first: Any, second: Any) -> bool:
    if first is None or second is None:
        return first is second
    if first.shape != second.shape or is_pandas(first) != is_pandas(second):
        return False
    if is_pandas(first):
        return list(first.columns) == list(second.columns) and np.array_equal(first, second)
    if sp.issparse(first) or sp.issparse(second):
        return (sp.csr_array(first) - sp.csr_array(second)).count_nonzero() == 0
    return np.array_equal(first, second)
