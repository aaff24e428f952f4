"""The feature view: cells of the nodes that are nearest to one of some random centres."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import LANES, compiled, load, multiply_add, splat, store
from skgraph._typing import Array
from skgraph.kernels._common import Packed, transition_chances
from skgraph.kernels._profile._counts import ANY, Counts, Labelling, tally

# The centres of each partition. There is one such set for x, and another for [x, Px].
SIZES = np.repeat([4, 16, 64, 256], 8)
# Points are rounded to this many steps in a standard deviation. Their sums and products are
# then exact, so that neither the batch nor the numbering of nodes can break a tie.
GRID = 2.0**16
# The points that are compared with a centre together.
BLOCK = 8 * LANES


class Partitions(NamedTuple):
    mean: Array
    scale: Array
    centres: Array  # of the partitions of x, one partition after another
    context_centres: Array  # of those of [x, Px]
    bounds: Array  # partition i has the centres from bounds[i] to bounds[i + 1]


def points_of(packed: Packed, features: Array, mean: Array, scale: Array) -> Array:
    """[x, Px], for the standardised features x."""
    x = (features - mean) / scale
    chances = transition_chances(packed.indptr, packed.weights, packed.degrees)
    P = sp.csr_array((chances, packed.targets.astype(np.int64), packed.indptr), (len(x), len(x)))
    return np.round(np.hstack([x, P @ x]) * GRID) / GRID


def draw_partitions(points: Array, mean: Array, scale: Array, seed: int) -> Partitions:
    rng, sizes = np.random.default_rng(seed), np.minimum(SIZES, len(points))

    def draw(rows: Array) -> Array:
        # Sorting along one direction orders the rows by content alone, in a single sort.
        direction = rng.integers(1, 2**20, rows.shape[1]).astype(np.float64)
        order = np.einsum("ij,j->i", rows, direction).argsort()
        chosen = [rng.choice(len(rows), size, replace=False) for size in sizes]
        return rows[order[np.concatenate(chosen)]]

    bounds = np.r_[0, sizes.cumsum()]
    return Partitions(mean, scale, draw(points[:, : len(mean)]), draw(points), bounds)


def nearest_centres(points: Array, centres: Array, bounds: Array) -> Array:
    """Each point's nearest centre in each partition; the first of several equally near."""
    cells = np.empty((len(points), len(bounds) - 1), np.int64)
    half_norms, block = np.square(centres).sum(axis=1) / 2, np.zeros((points.shape[1], BLOCK))
    for first in range(0, len(points), BLOCK):
        rows = slice(first, first + BLOCK)
        block[:, : len(cells[rows])] = -points[rows].T
        _find_nearest(block, centres, half_norms, bounds, cells[rows])
    return cells


@compiled
def _find_nearest(
    negated: Array, centres: Array, half_norms: Array, bounds: Array, cells: Array
) -> None:
    """|x - c|² is least where |c|² / 2 - x·c is. BLAS would start threads inside the workers."""
    distances, least, nearest = np.empty(BLOCK), np.empty(BLOCK), np.zeros(BLOCK, np.int64)
    for partition in range(len(bounds) - 1):
        least.fill(np.inf)
        for number in range(bounds[partition + 1] - bounds[partition]):
            centre = np.uint64(bounds[partition] + number)
            for start in range(0, BLOCK, 4 * LANES):
                a = b = c = d = splat(negated, half_norms[centre])
                for column in range(len(negated)):
                    value, at = splat(negated, centres[centre, column]), column * BLOCK + start
                    a = multiply_add(value, load(negated, at), a)
                    b = multiply_add(value, load(negated, at + LANES), b)
                    c = multiply_add(value, load(negated, at + 2 * LANES), c)
                    d = multiply_add(value, load(negated, at + 3 * LANES), d)
                store(distances, start, a)
                store(distances, start + LANES, b)
                store(distances, start + 2 * LANES, c)
                store(distances, start + 3 * LANES, d)
            for point in range(BLOCK):
                nearest[point] = number if distances[point] < least[point] else nearest[point]
                least[point] = min(distances[point], least[point])
        for point in range(len(cells)):
            cells[point, partition] = nearest[point]


def count_cells(
    packed: Packed, features: Array, partitions: Partitions, with_degree: Labelling, rows: Array
) -> Counts:
    """Count (label, degree, cell) in the partitions of x, and the cell in those of [x, Px]."""
    mean, scale, centres, context_centres, bounds = partitions
    points = points_of(packed, features, mean, scale)
    own = nearest_centres(points[:, : len(mean)], centres, bounds)
    cells = np.hstack([own, nearest_centres(points, context_centres, bounds)])
    # The table's last row stands for every label.
    table = np.vstack([with_degree.table, [0, ANY]])
    labels = np.full(cells.shape, len(table) - 1)
    labels[:, : len(SIZES)] = with_degree.codes[:, None]
    shape = cells.shape[1], len(table), SIZES.max()
    ids = np.ravel_multi_index((np.arange(cells.shape[1]), labels, cells), shape).ravel()

    def describe(entries: Array) -> Array:
        partition, label, cell = np.unravel_index(ids[entries], shape)
        return np.column_stack([partition, table[label], cell, np.full(len(cell), ANY)])

    return tally(rows.repeat(cells.shape[1]), ids, np.ones(len(ids)), rows[-1] + 1, describe)
