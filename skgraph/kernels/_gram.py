"""Gram matrices from features.

BLAS rounds a row differently alone and in a batch. These products do not, and they are exactly
symmetric.
"""

import numpy as np
import scipy.sparse as sp
from joblib import Parallel, delayed

from skgraph._compiled import compiled
from skgraph._compiled.sparse import product
from skgraph._typing import Array, Matrix

# A word that this share of the graphs has is cheaper to multiply in a dense block.
COMMON_SHARE = 1 / 8
# A strip of the dense block stays in the processor's cache while a block of rows passes.
STRIP_COLUMNS = 64
BLOCK_ROWS = 512


def inner_products(rows: Matrix, fitted: Matrix, n_jobs: int | None) -> Array:
    """``rows @ fitted.T`` as an array, for two dense or two CSR matrices."""
    n_fitted = fitted.shape[0]
    if sp.issparse(fitted):
        by_word = fitted.tocsc()
        is_common = np.diff(by_word.indptr) > COMMON_SHARE * n_fitted
        common = np.flatnonzero(is_common)
        block, common_rows = by_word[:, common].T.toarray(), rows[:, common]
    else:
        block, common_rows = fitted.T, _full_rows(rows)
    strips = [
        (start, np.ascontiguousarray(block[:, start : start + STRIP_COLUMNS]))
        for start in range(0, n_fitted, STRIP_COLUMNS)
    ]
    gram = np.empty((rows.shape[0], n_fitted))

    def fill(first: int) -> None:
        out = gram[first : first + BLOCK_ROWS]
        some = common_rows if len(out) == len(gram) else common_rows[first : first + BLOCK_ROWS]
        for start, strip in strips:
            out[:, start : start + STRIP_COLUMNS] = product(some, strip)
        if sp.issparse(fitted):
            left = rows.indptr[first:], rows.indices, rows.data
            _add_rare(*left, by_word.indptr, by_word.indices, by_word.data, is_common, out)

    firsts = range(0, len(gram), BLOCK_ROWS)
    Parallel(n_jobs if len(firsts) > 1 else 1, require="sharedmem")(map(delayed(fill), firsts))
    return gram


def _full_rows(dense: Array) -> Matrix:
    n_rows, width = dense.shape
    columns = np.tile(np.arange(width, dtype=np.int32), n_rows)
    return sp.csr_array((dense.ravel(), columns, np.arange(n_rows + 1) * width), dense.shape)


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
