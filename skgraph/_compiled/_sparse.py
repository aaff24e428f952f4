"""Compressed rows inside compiled loops."""

import numpy as np

from skgraph._compiled._jit import inlined
from skgraph._typing import Array


@inlined
def row_product(indptr: Array, columns: Array, values: Array, row: int, x: Array) -> float:
    """One row of a CSR matrix times the vector x."""
    total = 0.0
    for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
        total += values[entry] * x[columns[entry]]
    return total
