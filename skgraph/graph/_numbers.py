"""Node features as numbers, for the estimators that need them so."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array, Matrix
from skgraph.graph._frames import column_at, column_names, is_frame, is_pandas, to_floats


def numeric_features(features: Any, ids: Array, allow_missing: bool = False) -> Matrix:
    """A graph's features as floats. An error names the column, and the node by its id."""
    names = None
    if is_frame(features):
        names, features = column_names(features), _table_to_floats(features)
    values = features if isinstance(features, np.ndarray) else features.data
    invalid = np.isinf(values) if allow_missing else ~np.isfinite(values)
    if not invalid.any():
        return features
    if isinstance(features, np.ndarray):
        row, column = np.argwhere(invalid)[0]
    else:
        row = features.indptr.searchsorted(invalid.argmax(), side="right") - 1
        column = features.indices[invalid.argmax()]
    node, name = ids[[row]].tolist()[0], int(column) if names is None else names[column]
    if np.isinf(values.flat[invalid.argmax()]):
        raise ValueError(
            f"Node {node!r} has an infinite value in the feature column {name!r}. Replace it by "
            "a number, or by NaN for SimpleImputer to fill."
        )
    raise ValueError(
        f"Node {node!r} has a missing value (NaN) in the feature column {name!r}. Fill it first; "
        "in a Pipeline on nodes, NodeFeatureTransformer(SimpleImputer()) does."
    )


def _table_to_floats(table: Any) -> Matrix:
    dtypes = list(table.dtypes) if is_pandas(table) else []
    if dtypes and hasattr(table, "sparse") and all(dtype.fill_value == 0 for dtype in dtypes):
        return sp.csr_array(table.sparse.to_coo(), dtype=np.float64)
    if dtypes and all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes):
        is_single = np.result_type(*set(dtypes)) == np.float32
        return np.ascontiguousarray(table.to_numpy(np.float32 if is_single else np.float64))
    matrix = np.empty(table.shape)
    for position, name in enumerate(column_names(table)):
        try:
            matrix[:, position] = to_floats(column_at(table, position))
        except TypeError as error:
            raise ValueError(
                f"The feature column {name!r} cannot be read: {error}. Encode it first; in a "
                "Pipeline on nodes, NodeFeatureTransformer(ColumnTransformer(...)) does."
            ) from None
    return matrix
