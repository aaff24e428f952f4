"""Scaling each column of features so that its unit does not matter. Sparse ones stay sparse."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import compiled
from skgraph._typing import Array, Matrix

# Dense features are turned into columns this many at a time.
BLOCK_COLUMNS = 16


def learn_scaling(features: Matrix) -> tuple[Array, Array]:
    """The origin and the factor of each column, from all nodes. A constant one gets 0 for both."""
    n_nodes, width = features.shape
    origins, factors = np.zeros((2, width))
    if isinstance(features, sp.csr_array):
        by_column = features.tocsc()
        _describe(by_column.indptr, by_column.data.astype(np.float64), n_nodes, origins, factors)
        return origins, factors
    for first in range(0, width, BLOCK_COLUMNS):
        block = features[:, first : first + BLOCK_COLUMNS].T.astype(np.float64, order="C")
        bounds = np.arange(len(block) + 1) * n_nodes
        _describe(bounds, block.ravel(), n_nodes, origins[first:], factors[first:])
    return origins, factors


@compiled
def _describe(bounds: Array, values: Array, n_nodes: int, origins: Array, factors: Array) -> None:
    for column in range(len(bounds) - 1):
        entries = values[bounds[column] : bounds[column + 1]]
        low, high, n_nonzero, total = np.inf, -np.inf, 0, 0.0
        for value in entries:
            low, high = min(low, value), max(high, value)
            n_nonzero += value != 0
            total += value
        if n_nonzero < n_nodes:
            low, high = min(low, 0.0), max(high, 0.0)
        if low == high:
            continue
        # Squares are taken in units of the range, so that they neither overflow nor vanish.
        span, is_mostly_zero = high - low, 2 * n_nonzero < n_nodes
        origin = 0.0 if is_mostly_zero else total / n_nodes
        square = (n_nodes - len(entries)) * (origin / span) ** 2
        has_two_values = n_nonzero == n_nodes or low == 0 or high == 0
        for value in entries:
            square += ((value - origin) / span) ** 2
            has_two_values &= (value == low) | (value == high)
        if has_two_values:
            origins[column], spread = (low if n_nonzero == n_nodes else 0.0), 1.0
        elif is_mostly_zero:
            spread = np.sqrt(square / n_nonzero)
        else:
            origins[column], spread = origin, 2 * np.sqrt(square / n_nodes)
        factors[column] = 1 / (span * spread)


def apply_scaling(features: Matrix, origins: Array, factors: Array, dtype: Any) -> Matrix:
    if isinstance(features, np.ndarray):
        return ((features - origins) * factors).astype(dtype, copy=False)
    if origins.any():  # Only columns that are at least half full have an origin.
        ones = sp.csr_array(np.ones((features.shape[0], 1)))
        features = sp.csr_array(features - ones @ sp.csr_array(origins[None]))
    values = (features.data * factors[features.indices]).astype(dtype)
    return sp.csr_array((values, features.indices, features.indptr), features.shape)
