"""Aggregates of each column over a node's neighbours, skipping missing values."""

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import compiled, prefetch
from skgraph._typing import Array

AGGREGATES = ("mean", "sum", "max", "min", "std")
MEAN, SUM, MAX, MIN, STD = range(5)
# What is kept for each column while a node's neighbours are read.
VALUE, SQUARES, N_STORED, N_MISSING, MISSING_WEIGHT = range(5)
# The rows between two chances for Ctrl-C.
BLOCK_ROWS = 2**15


def aggregate(neighbours: sp.csr_array, values: sp.csr_array, name: str) -> sp.csr_array:
    """For each row of weights, that aggregate of the neighbours' rows of `values`."""
    n_rows, width = neighbours.shape[0], values.shape[1]
    entries = np.r_[0, np.diff(values.indptr)[neighbours.indices].cumsum()]
    capacity = int(np.minimum(np.diff(entries[neighbours.indptr]), width).sum())
    index_type = np.int32 if capacity < 2**31 else np.int64
    out = np.zeros(n_rows + 1, index_type), np.empty(capacity, index_type), np.empty(capacity)
    arcs = neighbours.indptr, neighbours.indices, neighbours.data
    table = values.indptr, values.indices, values.data
    for first in range(0, n_rows, BLOCK_ROWS):
        stop = min(first + BLOCK_ROWS, n_rows)
        _aggregate(arcs, table, AGGREGATES.index(name), width, first, stop, out)
    indptr, columns, results = out
    return sp.csr_array((results[: indptr[-1]], columns[: indptr[-1]], indptr), (n_rows, width))


@compiled
def _aggregate(
    arcs: tuple[Array, ...],
    table: tuple[Array, ...],
    kind: int,
    width: int,
    first: int,
    stop: int,
    out: tuple[Array, ...],
) -> None:
    bounds, neighbours, weights = arcs
    indptr, columns, values = table
    out_indptr, out_columns, results = out
    state, count = np.zeros((width, 5)), out_indptr[first]
    for row in range(first, stop):
        start, total_weight = count, 0.0
        for arc in range(bounds[row], bounds[row + 1]):
            # On a large graph, waiting for each neighbour's row would take most of the time.
            prefetch(indptr, neighbours[min(arc + 8, len(neighbours) - 1)])
            coming = indptr[neighbours[min(arc + 4, len(neighbours) - 1)]]
            prefetch(columns, coming)
            prefetch(values, coming)
            prefetch(values, coming + 8)
            neighbour, weight = neighbours[arc], weights[arc]
            total_weight += weight
            for entry in range(np.uint64(indptr[neighbour]), np.uint64(indptr[neighbour + 1])):
                column, value = np.uint64(columns[entry]), values[entry]
                known, n_stored = state[column, VALUE], state[column, N_STORED]
                if n_stored + state[column, N_MISSING] == 0:
                    out_columns[count] = column
                    count += 1
                if np.isnan(value):
                    state[column, N_MISSING] += 1
                    state[column, MISSING_WEIGHT] += weight
                    continue
                state[column, N_STORED] += 1
                if kind in (MEAN, SUM):
                    state[column, VALUE] += weight * value
                elif kind == STD:  # Welford's running mean and sum of squares
                    state[column, VALUE] += (value - known) / (n_stored + 1)
                    state[column, SQUARES] += (value - known) * (value - state[column, VALUE])
                elif n_stored == 0:
                    state[column, VALUE] = value
                else:
                    state[column, VALUE] = max(known, value) if kind == MAX else min(known, value)
        for at in range(start, count):
            column = np.uint64(out_columns[at])
            n_present = bounds[row + 1] - bounds[row] - state[column, N_MISSING]
            present_weight = total_weight - state[column, MISSING_WEIGHT]
            stored = state[column, VALUE], state[column, SQUARES], state[column, N_STORED]
            results[at] = _finish(kind, stored, n_present, present_weight)
            for field in range(5):
                state[column, field] = 0
        out_indptr[row + 1] = count


@compiled
def _finish(kind: int, stored: tuple[float, ...], n_present: float, weight: float) -> float:
    """Add the zeros, which a sparse matrix does not store."""
    value, squares, n_stored = stored
    n_zeros = n_present - n_stored
    if kind == SUM:
        return value
    if n_present == 0:
        return np.nan
    if kind == MEAN:
        return value / weight
    if kind == STD:
        return np.sqrt((squares + value**2 * n_stored * n_zeros / n_present) / n_present)
    if n_zeros == 0:
        return value
    return max(value, 0.0) if kind == MAX else min(value, 0.0)
