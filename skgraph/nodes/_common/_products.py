"""The product of a sparse and a dense matrix, in which the node estimators spend their time."""

import math

import numpy as np

from skgraph._compiled import LANES, compiled, load, multiply_add, padded, prefetch, splat, store
from skgraph._typing import Array, Matrix

# Rows of an array this large are fetched from memory some entries before they are needed.
CACHED_BYTES, LOOKAHEAD = 2**21, 64
CACHE_LINE = 64


def empty_aligned(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """An array that starts on a cache line, so that no short row straddles two."""
    size = math.prod(shape) * dtype.itemsize
    memory = np.empty(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def pad_columns(dense: Array) -> Array:
    """A C-contiguous array whose width is a multiple of LANES, filled out with zeros."""
    width = dense.shape[1]
    if width % LANES == 0:
        return np.ascontiguousarray(dense)
    wider = np.zeros((len(dense), padded(width)), dtype=dense.dtype)
    wider[:, :width] = dense
    return wider


def product(matrix: Matrix, dense: Array) -> Array:
    """``matrix @ dense`` for a dense or CSR matrix."""
    if isinstance(matrix, np.ndarray):
        return matrix @ dense
    return csr_product(matrix.indptr, matrix.indices, matrix.data, dense)


def csr_product(indptr: Array, indices: Array, values: Array, dense: Array) -> Array:
    wide = pad_columns(dense)
    out = np.empty((len(indptr) - 1, wide.shape[1]), dtype=dense.dtype)
    multiply_into(indptr, indices, values.astype(dense.dtype, copy=False), wide, out)
    return out[:, : dense.shape[1]]


@compiled
def multiply_into(indptr: Array, indices: Array, values: Array, dense: Array, out: Array) -> None:
    """Write a CSR matrix times `dense`, whose columns are padded, into `out`."""
    width = dense.shape[1]
    zero = splat(dense, 0)
    wide = width - width % (4 * LANES)
    if wide:
        for row in range(len(out)):
            for column in range(0, wide, 4 * LANES):
                # Four independent sums hide the latency of each addition.
                a = b = c = d = zero
                for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                    value, at = splat(dense, values[entry]), indices[entry] * width + column
                    a = multiply_add(value, load(dense, at), a)
                    b = multiply_add(value, load(dense, at + LANES), b)
                    c = multiply_add(value, load(dense, at + 2 * LANES), c)
                    d = multiply_add(value, load(dense, at + 3 * LANES), d)
                at = row * width + column
                store(out, at, a)
                store(out, at + LANES, b)
                store(out, at + 2 * LANES, c)
                store(out, at + 3 * LANES, d)
    early = np.uint64(max(indptr[-1] - LOOKAHEAD, 0) if dense.nbytes > CACHED_BYTES else 0)
    for column in range(wide, width, LANES):
        for row in range(len(out)):
            a = zero
            for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                if entry < early:
                    prefetch(dense, indices[entry + np.uint64(LOOKAHEAD)] * width + column)
                at = indices[entry] * width + column
                a = multiply_add(splat(dense, values[entry]), load(dense, at), a)
            store(out, row * width + column, a)
