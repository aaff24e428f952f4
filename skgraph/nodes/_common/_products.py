"""The product of a sparse and a dense matrix, in which the node estimators spend their time."""

import math

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import LANES, compiled, load, multiply_add, padded, prefetch, splat, store
from skgraph._threads import in_threads
from skgraph._typing import Array

# Rows of an array this large are fetched from memory some entries before they are needed.
CACHED_BYTES, LOOKAHEAD = 2**19, 48
CACHE_LINE = 64
# The multiplications in one thread's task.
TASK_TERMS = 2**23
# Rows with more columns than this are read whole, which the processor can foresee.
WIDE = 128
# Roughly how many dense multiplications take the time of a sparse one.
SPARSE_COST = 8


def is_nearly_full(matrix: sp.csr_array) -> bool:
    """Whether products are faster with the matrix as an array."""
    return SPARSE_COST * matrix.nnz >= math.prod(matrix.shape)


def empty_aligned(shape: tuple[int, ...], dtype: np.dtype) -> Array:
    """An array that starts on a cache line, so that no short row straddles two."""
    size = math.prod(shape) * dtype.itemsize
    memory = np.empty(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def pad_columns(dense: Array) -> Array:
    """A C-contiguous array whose width is a multiple of LANES, filled out with zeros."""
    width = dense.shape[1]
    # From the cache, aligned rows are read twice as fast, which repays a copy.
    is_placed = dense.nbytes > CACHED_BYTES or dense.ctypes.data % CACHE_LINE == 0
    if width % LANES == 0 and is_placed:
        return np.ascontiguousarray(dense)
    wider = empty_aligned((len(dense), padded(width)), dense.dtype)
    wider[:, :width], wider[:, width:] = dense, 0
    return wider


def csr_product(
    indptr: Array, indices: Array, values: Array, dense: Array, n_jobs: int | None = 1
) -> Array:
    wide, values = pad_columns(dense), values.astype(dense.dtype, copy=False)
    out = np.empty((len(indptr) - 1, wide.shape[1]), dtype=dense.dtype)
    # Short tasks also let Ctrl-C through.
    step = max(1, TASK_TERMS * len(out) // max(1, len(values) * wide.shape[1]))

    multiply = _multiply_wide if wide.shape[1] > WIDE else multiply_into

    def fill(first: int) -> None:
        multiply(indptr[first : first + step + 1], indices, values, wide, out[first:][:step])

    in_threads(fill, range(0, len(out), step), n_jobs)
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
    if width - wide >= 2 * LANES:
        for row in range(len(out)):
            a = b = zero
            for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                if entry < early:
                    prefetch(dense, indices[entry + np.uint64(LOOKAHEAD)] * width + wide)
                value, at = splat(dense, values[entry]), indices[entry] * width + wide
                a = multiply_add(value, load(dense, at), a)
                b = multiply_add(value, load(dense, at + LANES), b)
            store(out, row * width + wide, a)
            store(out, row * width + wide + LANES, b)
        wide += 2 * LANES
    for column in range(wide, width, LANES):
        for row in range(len(out)):
            a = zero
            for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                if entry < early:
                    prefetch(dense, indices[entry + np.uint64(LOOKAHEAD)] * width + column)
                at = indices[entry] * width + column
                a = multiply_add(splat(dense, values[entry]), load(dense, at), a)
            store(out, row * width + column, a)


@compiled
def _multiply_wide(indptr: Array, indices: Array, values: Array, dense: Array, out: Array) -> None:
    """The same, adding four rows of `dense` at a time. Those past the end weigh 0."""
    width = dense.shape[1]
    starts, weights = np.empty(4, np.int64), np.empty(4, dense.dtype)
    for row in range(len(out)):
        for column in range(0, width, LANES):
            store(out, row * width + column, splat(dense, 0))
        last = indptr[row + 1] - 1
        for first in range(indptr[row], last + 1, 4):
            for place in range(4):
                entry = min(first + place, last)
                starts[place] = np.int64(indices[entry]) * width
                weights[place] = values[entry] * (first + place <= last)
            a, b, c, d = starts[0], starts[1], starts[2], starts[3]
            times_a, times_b = splat(dense, weights[0]), splat(dense, weights[1])
            times_c, times_d = splat(dense, weights[2]), splat(dense, weights[3])
            for column in range(0, width, LANES):
                total = load(out, row * width + column)
                total = multiply_add(times_a, load(dense, a + column), total)
                total = multiply_add(times_b, load(dense, b + column), total)
                total = multiply_add(times_c, load(dense, c + column), total)
                total = multiply_add(times_d, load(dense, d + column), total)
                store(out, row * width + column, total)
