"""Gram matrices from features.

BLAS rounds a row differently alone and in a batch. These products do not, and they are exactly
symmetric.
"""

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import LANES, compiled, load, multiply_add, padded, splat, store
from skgraph._typing import Array, Matrix
from skgraph.kernels._common._parallel import in_threads

# A word that this share of the graphs has is cheaper to multiply in a dense block.
COMMON_SHARE = 1 / 5
BLOCK_ROWS = 128


def inner_products(rows: Matrix, fitted: Matrix, n_jobs: int | None) -> Array:
    """``rows @ fitted.T`` as an array, for two dense or two CSR matrices."""
    if isinstance(rows, np.ndarray) or isinstance(fitted, np.ndarray):
        return _dense_products(np.asarray(rows), np.asarray(fitted), n_jobs)
    by_word = fitted.tocsc()
    is_common = np.diff(by_word.indptr) > COMMON_SHARE * fitted.shape[0]
    common = np.flatnonzero(is_common)
    dense_fitted = by_word[:, common].toarray()
    dense_rows = dense_fitted if rows is fitted else rows[:, common].toarray()
    gram = _dense_products(dense_rows, dense_fitted, n_jobs)

    def add_rare(first: int) -> None:
        block = rows.indptr[first:], rows.indices, rows.data
        inverted = by_word.indptr, by_word.indices, by_word.data
        _add_rare(*block, *inverted, is_common, gram[first : first + BLOCK_ROWS])

    in_threads(add_rare, range(0, len(gram), BLOCK_ROWS), n_jobs)
    return gram


def _dense_products(rows: Array, fitted: Array, n_jobs: int | None) -> Array:
    right = _strips(fitted)
    left = right if rows is fitted else _strips(rows)
    gram = np.empty((len(rows), len(fitted)))

    def fill(first: int) -> None:
        _multiply_strips(left[first // LANES :], right, gram[first : first + BLOCK_ROWS])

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
    _, codes = np.unique(np.concatenate([row_keys, column_keys]), return_inverse=True)
    one_hot = sp.eye_array(len(codes), dtype=bool, format="csr")[codes]
    return (one_hot[: len(row_keys)] @ one_hot[len(row_keys) :].T).nonzero()
