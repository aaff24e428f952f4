"""Finishing a raw Gram matrix in place, with no second array of its size."""

import numpy as np

from skgraph._compiled import compiled
from skgraph._threads import in_threads
from skgraph._typing import Array

BLOCK_ROWS = 512


def divide_by_norms(
    gram: Array, row_diagonal: Array, column_diagonal: Array, n_jobs: int | None
) -> None:
    """K(G, H) / sqrt(K(G, G) K(H, H))."""

    def divide(first: int) -> None:
        _divide(gram[first:][:BLOCK_ROWS], row_diagonal[first:], column_diagonal)

    in_threads(divide, range(0, len(gram), BLOCK_ROWS), n_jobs)


@compiled
def _divide(gram: Array, row_diagonal: Array, column_diagonal: Array) -> None:
    column_norms = np.sqrt(column_diagonal)
    for row in range(len(gram)):
        norm = np.sqrt(row_diagonal[row])
        for column in range(gram.shape[1]):
            gram[row, column] /= norm * column_norms[column]


def fill_copies(gram: Array, row_keys: Array, column_keys: Array, values: Array) -> None:
    """Where a row's and a column's graphs have one key, write the column's value."""
    order = column_keys.argsort()
    starts = column_keys.searchsorted(row_keys, "left", order)
    stops = column_keys.searchsorted(row_keys, "right", order)
    _fill_ranges(gram, order, starts, stops, values)


@compiled
def _fill_ranges(gram: Array, order: Array, starts: Array, stops: Array, values: Array) -> None:
    for row in range(len(gram)):
        for at in range(starts[row], stops[row]):
            gram[row, order[at]] = values[order[at]]
