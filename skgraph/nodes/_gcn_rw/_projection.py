"""Smoothed random projections, such as Â^k X W, for some rows and in bounded memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array, Matrix
from skgraph.nodes._common import (
    SPARSE_COST,
    NumpyDevice,
    is_everything,
    is_nearly_full,
    restrict_hops,
    submatrix,
)
from skgraph.nodes._gcn_rw._random_weights import RandomWeights

# The most entries in one block of rows or features by hidden units.
BLOCK_ENTRIES = 2**23
# Narrow blocks of hidden units keep a small graph's sparse products in the processor's cache.
SPARSE_UNITS, DENSE_UNITS = 64, 256

Tile = tuple[slice, slice, Any]


class Projector:
    """Computes `hops` times X W, smoothing first or last, whichever is cheaper.

    The features are a CSR matrix, or a dense one in numpy or on the device.
    """

    def __init__(
        self, features: Any, hops: list[sp.csr_array], weights: RandomWeights, device: NumpyDevice
    ) -> None:
        self.n_rows = (hops[-1] if hops else features).shape[0]
        self._weights, self._device = weights, device
        if isinstance(features, sp.csr_array):
            features, self._columns = _drop_empty_columns(features)
        else:
            self._columns = np.arange(features.shape[1])
        self._is_sparse = isinstance(features, sp.csr_array)
        put = device.put_sparse if self._is_sparse else device.put
        self._features: Any = put(features, weights.dtype)

        # The last hop of dense features is taken for one block of rows at a time.
        self._smooths_first = not self._is_sparse and self._is_cheaper_first(features.shape, hops)
        self._last_hop = hops[-1] if hops and self._smooths_first else None
        hops = hops if self._last_hop is None else hops[:-1]
        self._hops = [device.put_sparse(hop, weights.dtype) for hop in hops]
        if self._smooths_first:
            self._features = device.pad(self._smooth(self._features))

    @classmethod
    def of_power(
        cls, features: Any, matrix: sp.csr_array, rows: Array, n_hops: int, *rest: Any
    ) -> "Projector":
        """For those rows of a matrix's power, which need only the nodes that they reach."""
        hops, reached = restrict_hops(matrix, rows, n_hops)
        return cls(take_rows(features, reached), hops, *rest)

    def _is_cheaper_first(self, shape: tuple[int, int], hops: list[sp.csr_array]) -> bool:
        (n_reached, width), n_hidden = shape, self._weights.n_hidden
        smoothing = SPARSE_COST * sum(hop.nnz for hop in hops)
        first = smoothing * width + self.n_rows * width * n_hidden
        return first <= smoothing * n_hidden + n_reached * width * n_hidden

    def _smooth(self, dense: Any) -> Any:
        for hop in self._hops:
            dense = self._device.multiply(*hop, dense)
        return dense

    def _smoothed_rows(self, rows: slice) -> Any:
        if self._last_hop is None:
            block = self._features[rows]
        else:
            whole = rows.stop - rows.start >= self.n_rows
            hop = self._last_hop if whole else self._last_hop[rows]
            block = self._device.multiply(
                *self._device.put_sparse(hop, self._weights.dtype), self._features
            )
        return block[:, : len(self._columns)]

    def tiles(self) -> Iterator[Tile]:
        """Yield (rows, units, projection) for tiles that cover the whole projection."""
        n_hidden = self._weights.n_hidden
        if self._smooths_first:
            step = max(DENSE_UNITS, BLOCK_ENTRIES // max(1, len(self._columns)))
        else:
            step = SPARSE_UNITS if self._is_sparse else DENSE_UNITS
        for units in slices(n_hidden, step):
            weights = self._device.put(self._weights.tile(self._columns, units))
            if self._smooths_first:
                for rows in slices(self.n_rows, BLOCK_ENTRIES // 4 // max(weights.shape)):
                    yield rows, units, self._smoothed_rows(rows) @ weights
            elif self._is_sparse:
                pattern, values = self._features
                yield (
                    slice(None),
                    units,
                    self._smooth(self._device.multiply(pattern, values, weights)),
                )
            else:
                yield slice(None), units, self._smooth(self._features @ weights)

    def project(self, dtype: Any = None) -> Any:
        """The whole projection."""
        shape = self.n_rows, self._weights.n_hidden
        projection = self._device.empty(shape, dtype or self._weights.dtype)
        for rows, units, tile in self.tiles():
            projection[rows, units] = tile
        return projection


def _drop_empty_columns(features: sp.csr_array) -> tuple[Any, Array]:
    """The columns that have entries, and their numbers."""
    n_rows, width = features.shape
    columns: Array
    if features.nnz < width:
        columns = np.unique(features.indices)
    else:
        is_used = np.zeros(width, dtype=bool)
        is_used[features.indices] = True
        columns = np.flatnonzero(is_used)
    return dense_if_full(submatrix(features, np.arange(n_rows), columns)), columns


def dense_if_full(matrix: Matrix) -> Matrix:
    """A sparse matrix as an array, if products with that are faster."""
    if isinstance(matrix, sp.csr_array) and is_nearly_full(matrix):
        return matrix.toarray()
    return matrix


def take_rows(matrix: Any, rows: Array) -> Any:
    return matrix if is_everything(rows, matrix.shape[0]) else matrix[rows]


def slices(length: int, step: int) -> list[slice]:
    step = max(step, 1)
    return [slice(start, start + step) for start in range(0, length, step)]
