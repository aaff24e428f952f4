"""Node features as numbers, for the estimators that need them so."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array, Matrix
from skgraph.graph._tables import is_pandas


def numeric_features(features: Any, ids: Array, allow_missing: bool = False) -> Matrix:
    """A graph's features as floats. An error names the column, and the node by its id."""
    names = None
    if is_pandas(features):
        names, features = features.columns.tolist(), _table_to_floats(features)
    values = features if isinstance(features, np.ndarray) else features.data
    invalid = np.isinf(values) if allow_missing else ~np.isfinite(values)
    if not invalid.any():
        return features
    if isinstance(features, np.ndarray):
        row, column = np.argwhere(invalid)[0]
    else:
        row = features.indptr.searchsorted(invalid.argmax(), side="right") - 1
        column = features.indices[invalid.argmax()]
    raise ValueError(
        f"Node {ids[[row]].tolist()[0]!r} has a missing (NaN) or infinite value in the feature "
        f"column {int(column) if names is None else names[column]!r}. Fill it first; in a "
        "Pipeline on nodes, NodeFeatureTransformer(SimpleImputer()) does."
    )


def _table_to_floats(table: Any) -> Matrix:
    if hasattr(table, "sparse") and all(dtype.fill_value == 0 for dtype in table.dtypes):
        return sp.csr_array(table.sparse.to_coo(), dtype=np.float64)
    single = all(dtype == np.float32 for dtype in table.dtypes)
    matrix = np.empty(table.shape, np.float32 if single else np.float64)
    for position, (name, column) in enumerate(table.items()):
        try:
            if column.dtype.kind in "mMc":
                raise TypeError
            matrix[:, position] = column.to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError):
            raise ValueError(
                f"The feature column {name!r} holds {column.dtype} values, not numbers. Encode "
                "it first; in a Pipeline on nodes, NodeFeatureTransformer(ColumnTransformer(...)) "
                "with a OneHotEncoder does."
            ) from None
    return matrix
