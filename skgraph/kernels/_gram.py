"""Gram matrices from features.

BLAS rounds a row differently alone and in a batch. These products do not, and they are exactly
symmetric.
"""

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import compiled
from skgraph._compiled.lanes import LANES, load, multiply_add, padded, splat, store
from skgraph._typing import Array, Matrix
from skgraph.kernels._parallel import in_threads

# A word that this share of the graphs has is cheaper to multiply in a dense block.
COMMON_SHARE = 1 / 5
BLOCK_ROWS = 128


def inner_products(rows: Matrix, fitted: Matrix, n_jobs: int | None) -> Array:
    """``rows @ fitted.T`` as an array, for two dense or two CSR matrices."""
    n_fitted, sparse, same = fitted.shape[0], sp.issparse(fitted), rows is fitted
    dense_rows, dense_fitted = rows, fitted
    if sparse:
        by_word = fitted.tocsc()
        is_common = np.diff(by_word.indptr) > COMMON_SHARE * n_fitted
        common = np.flatnonzero(is_common)
        dense_fitted = by_word[:, common].toarray()
        dense_rows = dense_fitted if same else rows[:, common].toarray()
    strips = _strips(dense_fitted)
    left = strips if same else _strips(dense_rows)
    gram = np.empty((rows.shape[0], n_fitted))

    def fill(first: int) -> None:
        out = gram[first : first + BLOCK_ROWS]
        _multiply_strips(left[first // LANES :], strips, out)
        if sparse:
            own = rows.indptr[first:], rows.indices, rows.data
            _add_rare(*own, by_word.indptr, by_word.indices, by_word.data, is_common, out)

    in_threads(fill, range(0, len(gram), BLOCK_ROWS), n_jobs)
    return gram


def _strips(dense: Array) -> Array:
    """Each LANES rows, transposed, so that a strip is read in order."""
    rows = np.zeros((padded(len(dense)), dense.shape[1]))
    rows[: len(dense)] = dense
    return rows.reshape(len(rows) // LANES, LANES, dense.shape[1]).transpose(0, 2, 1).copy()


@compiled
def _multiply_strips(left: Array, right: Array, out: Array) -> None:
    tile = np.empty((4, LANES))
    for strip in range(len(right)):
        columns = right[strip]
        for row in range(0, len(out), 4):
            # Four rows share each load, and their sums stay in registers.
            rows, lane = left[row // LANES], np.uint64(row % LANES)
            a = b = c = d = splat(out, 0)
            for word in range(len(columns)):
                values = load(columns, word * LANES)
                a = multiply_add(splat(out, rows[word, lane]), values, a)
                b = multiply_add(splat(out, rows[word, lane + np.uint64(1)]), values, b)
                c = multiply_add(splat(out, rows[word, lane + np.uint64(2)]), values, c)
                d = multiply_add(splat(out, rows[word, lane + np.uint64(3)]), values, d)
            store(tile, 0, a)
            store(tile, LANES, b)
            store(tile, 2 * LANES, c)
            store(tile, 3 * LANES, d)
            for i in range(min(4, len(out) - row)):
                for j in range(min(LANES, out.shape[1] - strip * LANES)):
                    out[row + i, strip * LANES + j] = tile[i, j]


@compiled
def _add_rare(
    indptr: Array,
    words: Array,
    values: Array,
    word_bounds: Array,
    owners: Array,
    fitted_values: Array,
    is_common: Array,
    out: Array,
) -> None:
    for row in range(len(out)):
        for entry in range(indptr[row], indptr[row + 1]):
            word, value = words[entry], values[entry]
            if not is_common[word]:
                for at in range(np.uint64(word_bounds[word]), np.uint64(word_bounds[word + 1])):
                    out[row, np.uint64(owners[at])] += value * fitted_values[at]


def divide_by_norms(gram: Array, row_diagonal: Array, column_diagonal: Array) -> None:
    """K(G, H) / sqrt(K(G, G) K(H, H)), in place."""
    row_norms, column_norms = np.sqrt(row_diagonal), np.sqrt(column_diagonal)
    for first in range(0, len(gram), BLOCK_ROWS):
        rows = slice(first, first + BLOCK_ROWS)
        gram[rows] /= np.outer(row_norms[rows], column_norms)


def equal_keys(row_keys: Array, column_keys: Array) -> tuple[Array, Array]:
    """The rows and columns of all pairs with one key."""
    order = column_keys.argsort()
    starts, stops = (column_keys[order].searchsorted(row_keys, side) for side in ("left", "right"))
    rows = np.repeat(np.arange(len(row_keys)), stops - starts)
    return rows, order[np.arange(len(rows)) + (stops - (stops - starts).cumsum())[rows]]
