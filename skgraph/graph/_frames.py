"""Data frames of any library that narwhals reads: pandas, polars, Arrow and others."""

from collections.abc import Iterable
from typing import Any

import narwhals as nw
import numpy as np

from skgraph._typing import Array


def is_pandas(table: Any) -> bool:
    """Whether it is a pandas Series or DataFrame, the only ones whose rows have names."""
    return hasattr(table, "iloc")


def is_frame(table: Any) -> bool:
    if table is None or isinstance(table, np.ndarray):
        return False
    return nw.dependencies.is_into_dataframe(table)


def as_list(items: Iterable[Any]) -> list[Any]:
    """A list of plain Python values, from an array, a tensor, a column or any iterable."""
    if hasattr(items, "tolist"):
        return items.tolist()
    if type(items) is not list and nw.dependencies.is_into_series(items):
        return nw.from_native(items, series_only=True).to_list()
    return list(items)


def column_names(table: Any) -> list[Any]:
    return table.columns.tolist() if is_pandas(table) else nw.from_native(table).columns


def column_at(table: Any, position: int) -> Any:
    """A column, as its own library holds it."""
    if is_pandas(table):  # Its names may repeat, which narwhals refuses.
        return table.iloc[:, position]
    return nw.from_native(table, eager_only=True)[:, position].to_native()


def take_rows(table: Any, rows: Array) -> Any:
    if is_pandas(table):
        return table.iloc[rows]
    return nw.from_native(table)[rows].to_native() if is_frame(table) else table[rows]


def copy_frame(table: Any) -> Any:
    return table.copy() if is_pandas(table) else nw.from_native(table).clone().to_native()


def stack_frames(tables: list[Any]) -> Any:
    return nw.concat([nw.from_native(table) for table in tables]).to_native()


def to_floats(column: Any) -> Array:
    """A column as float64, with NaN for what is missing. Dates and text raise a TypeError."""
    series = nw.from_native(column, series_only=True)
    if not series.dtype.is_temporal():
        try:
            if is_pandas(column):
                return column.to_numpy(np.float64, na_value=np.nan)
            if series.dtype.is_numeric() or series.dtype == nw.Boolean:
                return series.cast(nw.Float64).to_numpy()
        except (TypeError, ValueError):
            pass
    raise TypeError(f"it holds {series.dtype} values, not numbers")
