"""Gram matrices from features: sums of products, or of minima, over the columns.

BLAS rounds a row differently alone and in a batch. These sums do not, and they are exactly
symmetric. Each entry adds its common columns in order, then its rare ones, then the two sums.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import (
    LANES,
    compiled,
    inlined,
    load,
    minimum_add,
    multiply_add,
    padded,
    prefetch,
    splat,
    store,
)
from skgraph._threads import in_threads
from skgraph._typing import Array, Matrix

# A column that this share of the graphs has is cheaper to compare in a dense block.
COMMON_SHARE = 1 / 5
# A block of this many rows and columns stays in the processor's cache.
BLOCK_ROWS, BLOCK_COLUMNS = 128, 480
# For fewer rows, a pass over the fitted matrix for each is faster than indexing it.
FEW_ROWS = 8
# Fewer common columns do not repay a pass over the Gram matrix.
FEW_COLUMNS = 8
# In place of a rare column's number.
UNSHARED, COMMON = -1, -2
ENTRIES_PER_TASK = 2**18


def inner_products(rows: Matrix, fitted: Matrix, n_jobs: int | None) -> Array:
    """``rows @ fitted.T`` as an array, for two dense or two canonical CSR matrices."""
    if isinstance(rows, sp.csr_array) and isinstance(fitted, sp.csr_array):
        return _sparse_sums(rows, fitted, False, n_jobs)
    symmetric = rows is fitted
    # Only the second matrix is copied into strips, so that should be the smaller.
    swapped = rows.shape[0] < fitted.shape[0]
    left, right = map(np.ascontiguousarray, (fitted, rows) if swapped else (rows, fitted))
    gram = np.zeros((len(left), len(right)))
    _each_block(partial(_add_dense, left, _strips(right), False), gram, symmetric, n_jobs)
    if symmetric:
        _each_block(partial(_mirror, gram), gram, symmetric, n_jobs)
    return np.ascontiguousarray(gram.T) if swapped else gram


def sums_of_minima(rows: sp.csr_array, fitted: sp.csr_array, n_jobs: int | None) -> Array:
    """Σ min(a, b) for each two rows of nonnegative, canonical CSR matrices."""
    return _sparse_sums(rows, fitted, True, n_jobs)


def _each_block(
    work: Callable[[int, Array, int], None], gram: Array, symmetric: bool, n_jobs: int | None
) -> None:
    """Give `work` each block's first row, its rows, and how many of their columns are due."""

    def run(first: int) -> None:
        stop = first + BLOCK_ROWS
        work(first, gram[first:stop], min(stop, len(gram)) if symmetric else gram.shape[1])

    # The longest rows go first, so that the threads finish together.
    in_threads(run, range(0, len(gram), BLOCK_ROWS)[::-1], n_jobs)


def _sparse_sums(
    rows: sp.csr_array, fitted: sp.csr_array, minima: bool, n_jobs: int | None
) -> Array:
    symmetric = rows is fitted
    frequencies = _frequencies(fitted)
    is_common = frequencies > int(COMMON_SHARE * fitted.shape[0])
    is_common &= np.count_nonzero(is_common) >= FEW_COLUMNS
    gram = np.zeros((rows.shape[0], fitted.shape[0]))
    if len(gram) < FEW_ROWS:
        for row, out in enumerate(gram):
            entries = slice(*rows.indptr[row : row + 2])
            _scan_row(rows.indices[entries], rows.data[entries], fitted, is_common, minima, out)
        return gram

    row_blocks = None if symmetric else _common_columns(rows, is_common)
    for right in _common_columns(fitted, is_common):
        left = right if row_blocks is None else next(row_blocks)
        _each_block(partial(_add_dense, left, _strips(right), minima), gram, symmetric, n_jobs)
    # Most words belong to one graph, and meet nothing but themselves.
    is_shared = frequencies > 1 if symmetric else _frequencies(rows) > 0
    rare = np.flatnonzero(is_shared & ~is_common)
    numbers = np.full(len(frequencies), UNSHARED, np.int32)
    numbers[rare], numbers[is_common] = np.arange(len(rare), dtype=np.int32), COMMON
    fitted_parts = _renumbered(fitted, numbers, n_jobs)
    inverted = _inverted_index(fitted_parts, frequencies[rare])
    row_parts = fitted_parts if symmetric else _renumbered(rows, numbers, n_jobs)
    _each_block(partial(_add_rare, row_parts, inverted, minima, symmetric), gram, symmetric, n_jobs)
    if symmetric:
        _each_block(partial(_mirror, gram), gram, symmetric, n_jobs)
    return gram


def _parts(matrix: sp.csr_array) -> tuple[Array, Array, Array]:
    return matrix.indptr, matrix.indices, matrix.data


@inlined
def _add_term(minima: bool, a: Any, b: Any, total: Any) -> Any:
    return minimum_add(a, b, total) if minima else multiply_add(a, b, total)


def _frequencies(matrix: sp.csr_array) -> Array:
    """np.bincount would first copy the columns into 64 bits."""
    frequencies = np.zeros(matrix.shape[1], np.int32)
    _count(matrix.indices, frequencies)
    return frequencies


@compiled
def _count(columns: Array, frequencies: Array) -> None:
    for column in columns:
        frequencies[np.uint64(column)] += 1


def _common_columns(matrix: sp.csr_array, is_common: Array) -> Iterator[Array]:
    """Those columns as dense arrays, a few at a time."""
    common, cursors = np.flatnonzero(is_common), matrix.indptr[:-1].copy()
    if not len(common):
        return
    # Every other column lands in one more place, which is then dropped.
    places = np.full(len(is_common), BLOCK_COLUMNS, np.uint16)
    places[common] = np.arange(len(common)) % BLOCK_COLUMNS
    for first in range(0, len(common), BLOCK_COLUMNS):
        columns = common[first : first + BLOCK_COLUMNS]
        block = np.empty((matrix.shape[0], len(columns)))
        _fill_block(*_parts(matrix), places, columns[-1], cursors, block)
        yield block


@compiled
def _fill_block(
    indptr: Array,
    columns: Array,
    values: Array,
    places: Array,
    last: int,
    cursors: Array,
    out: Array,
) -> None:
    line = np.empty(BLOCK_COLUMNS + 1)
    for row in range(len(out)):
        line.fill(0)
        entry = np.uint64(cursors[row])
        while entry < np.uint64(indptr[row + 1]) and columns[entry] <= last:
            line[places[np.uint64(columns[entry])]] = values[entry]
            entry += np.uint64(1)
        cursors[row] = entry
        for place in range(out.shape[1]):
            out[row, place] = line[place]


def _strips(dense: Array) -> Array:
    """Each LANES rows, transposed, so that a strip is read in order."""
    rows = np.zeros((padded(len(dense)), dense.shape[1]))
    rows[: len(dense)] = dense
    return rows.reshape(len(rows) // LANES, LANES, dense.shape[1]).transpose(0, 2, 1).copy()


@compiled
def _add_dense(
    left: Array, strips: Array, minima: bool, first: int, out: Array, width: int
) -> None:
    # With a constant in each branch, the compiler makes one loop for either kind of term.
    if minima:
        _add_tiles(left, strips, True, first, out, width)
    else:
        _add_tiles(left, strips, False, first, out, width)


@inlined
def _add_tiles(
    left: Array, strips: Array, minima: bool, first: int, out: Array, width: int
) -> None:
    tile, last = np.zeros((4, LANES)), first + len(out) - 1
    for start in range(0, width, LANES):
        strip, n_lanes = strips[start // LANES], min(LANES, width - start)
        for row in range(0, len(out), 4):
            n_rows = min(4, len(out) - row)
            for i in range(n_rows):
                for j in range(n_lanes):
                    tile[i, j] = out[row + i, start + j]
            # Four rows share each load, and their sums stay in registers.
            a, b = load(tile, 0), load(tile, LANES)
            c, d = load(tile, 2 * LANES), load(tile, 3 * LANES)
            row_a, row_b = np.uint64(first + row), np.uint64(min(first + row + 1, last))
            row_c = np.uint64(min(first + row + 2, last))
            row_d = np.uint64(min(first + row + 3, last))
            for column in range(len(strip)):
                values = load(strip, column * LANES)
                a = _add_term(minima, splat(out, left[row_a, column]), values, a)
                b = _add_term(minima, splat(out, left[row_b, column]), values, b)
                c = _add_term(minima, splat(out, left[row_c, column]), values, c)
                d = _add_term(minima, splat(out, left[row_d, column]), values, d)
            store(tile, 0, a)
            store(tile, LANES, b)
            store(tile, 2 * LANES, c)
            store(tile, 3 * LANES, d)
            for i in range(n_rows):
                for j in range(n_lanes):
                    out[row + i, start + j] = tile[i, j]


def _renumbered(matrix: sp.csr_array, numbers: Array, n_jobs: int | None) -> tuple[Array, ...]:
    """In a loop of their own, the processor overlaps the cache misses of these look-ups."""
    columns = np.empty(matrix.nnz, np.int32)

    def look_up(first: int) -> None:
        part = slice(first, first + ENTRIES_PER_TASK)
        numbers.take(matrix.indices[part], out=columns[part], mode="clip")

    in_threads(look_up, range(0, matrix.nnz, ENTRIES_PER_TASK), n_jobs)
    return matrix.indptr, columns, matrix.data


def _inverted_index(parts: tuple[Array, ...], frequencies: Array) -> tuple[Array, Array, Array]:
    """The bounds, rows and values of the rare columns."""
    bounds = np.zeros(len(frequencies) + 1, parts[0].dtype)
    np.cumsum(frequencies, out=bounds[1:])
    owners, values = np.empty(bounds[-1], np.uint32), np.empty(bounds[-1])
    _invert(*parts, bounds[:-1].copy(), owners, values)
    return bounds, owners, values


@compiled
def _invert(
    indptr: Array, columns: Array, values: Array, cursors: Array, owners: Array, out: Array
) -> None:
    for row in range(len(indptr) - 1):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            if columns[entry] >= 0:
                column = np.uint64(columns[entry])
                at = np.uint64(cursors[column])
                owners[at], out[at] = row, values[entry]
                cursors[column] += 1


@compiled
def _add_rare(
    rows: tuple[Array, ...],
    inverted: tuple[Array, ...],
    minima: bool,
    symmetric: bool,
    first: int,
    out: Array,
    width: int,
) -> None:
    indptr, columns, values = rows
    bounds, owners, fitted_values = inverted
    # numpy's diff and max would take seconds to compile.
    longest = 0
    for row in range(first, first + len(out)):
        longest = max(longest, indptr[row + 1] - indptr[row])
    sums, rare = np.zeros(width), np.empty(longest + 1, np.uint64)
    for row in range(len(out)):
        # Which entries are rare cannot be foreseen, so they are gathered without a branch.
        count, own = np.uint64(0), 0.0
        for entry in range(np.uint64(indptr[first + row]), np.uint64(indptr[first + row + 1])):
            rare[count], value = entry, values[entry] * (columns[entry] != COMMON)
            count += np.uint64(columns[entry] >= 0)
            own = _add_term(minima, value, value, own)
        for entry in rare[:count]:
            prefetch(owners, bounds[np.uint64(columns[entry])])
            prefetch(fitted_values, bounds[np.uint64(columns[entry])])
        for entry in rare[:count]:
            column, value = columns[entry], values[entry]
            for at in range(np.uint64(bounds[column]), np.uint64(bounds[column + 1])):
                owner = owners[at]
                if owner >= width:
                    break
                sums[owner] = _add_term(minima, value, fitted_values[at], sums[owner])
        if symmetric:
            sums[first + row] = own
        line = out[row]
        for other in range(width):
            line[other] += sums[other]
            sums[other] = 0


@compiled
def _mirror(gram: Array, first: int, block: Array, width: int) -> None:
    for start in range(0, first, LANES):
        for row in range(len(block)):
            for column in range(start, start + LANES):
                gram[np.uint64(column), np.uint64(first + row)] = block[row, np.uint64(column)]


def _scan_row(
    columns: Array, values: Array, fitted: sp.csr_array, is_common: Array, minima: bool, out: Array
) -> None:
    """One row against every fitted one. Its values sit in a short table, whose row 0 is zero."""
    places = np.zeros(fitted.shape[1], np.min_scalar_type(max(len(columns), 2**8)))
    places[columns] = np.arange(1, len(columns) + 1)
    table = np.zeros((len(columns) + 1, 2))
    table[places[columns], np.where(is_common[columns], 0, 1)] = values
    _scan(*_parts(fitted), places, table, minima, out)


@compiled
def _scan(
    indptr: Array,
    columns: Array,
    values: Array,
    places: Array,
    table: Array,
    minima: bool,
    out: Array,
) -> None:
    for row in range(len(out)):
        common = rare = 0.0
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            place = places[np.uint64(columns[entry])]
            common = _add_term(minima, table[place, 0], values[entry], common)
            rare = _add_term(minima, table[place, 1], values[entry], rare)
        out[row] = common + rare
