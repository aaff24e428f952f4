"""Smoothed random projections, Â^k X W, for some rows and in bounded memory."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array
from skgraph.nodes._common import Samples, product, restrict_hops

# The most entries in one block of rows by hidden units.
BLOCK_ENTRIES = 2**23
# Narrow blocks of hidden units keep a small graph's products in the processor's cache.
BLOCK_UNITS = 64
# Roughly how many dense multiplications take the time of a sparse one.
SPARSE_COST = 5


def smoothed_mean(samples: Samples, n_hops: int, weights: Array) -> Array:
    """The weighted mean of the samples' rows of Â^k X, without forming them."""
    shares = np.bincount(samples.rows, weights / weights.sum(), samples.features.shape[0])
    for _ in range(n_hops):
        shares = samples.smoother @ shares
    if sp.issparse(samples.features):
        return shares @ samples.features
    return np.einsum("i,ij->j", shares, samples.features)  # casts in small buffers, unlike @


class Projector:
    """Computes the samples' rows of Â^k X W, smoothing first or last, whichever is cheaper."""

    def __init__(
        self, samples: Samples, n_hops: int, n_hidden: int, dtype: type[np.floating]
    ) -> None:
        self.n_rows = len(samples.rows)
        smoother = samples.smoother.astype(dtype)
        self._hops, reached = restrict_hops(smoother, samples.rows, n_hops)
        self._features = samples.features[reached].astype(dtype, copy=False)
        if isinstance(self._features, np.ndarray):
            width = self._features.shape[1]
            smoothing = SPARSE_COST * sum(hop.nnz for hop in self._hops)
            first = smoothing * width + self.n_rows * width * n_hidden
            last = smoothing * n_hidden + len(reached) * width * n_hidden
            if first <= last:
                self._features, self._hops = self._smooth(self._features), []
        self._smoothed = not self._hops
        self._samples, self._n_hops = samples, n_hops

    def _smooth(self, dense: Array) -> Array:
        for hop in self._hops:
            dense = product(hop, dense)
        return dense

    def tiles(self, weights: Array) -> Iterator[tuple[slice, slice, Array]]:
        """Yield (rows, units, projection) for tiles that cover the whole projection."""
        n_hidden = weights.shape[1]
        if self._smoothed and isinstance(self._features, np.ndarray):
            for rows in _slices(self.n_rows, BLOCK_ENTRIES // 8 // n_hidden):
                yield rows, slice(None), self._features[rows] @ weights
        else:
            for units in _slices(n_hidden, BLOCK_UNITS):
                yield slice(None), units, self._smooth(product(self._features, weights[:, units]))

    def project(self, weights: Array) -> Array:
        """The whole projection, in float64."""
        projection = np.empty((self.n_rows, weights.shape[1]))
        for rows, units, tile in self.tiles(weights):
            projection[rows, units] = tile
        return projection

    def row_blocks(self, weights: Array) -> Iterator[tuple[slice, Array]]:
        """Yield (rows, projection) with every hidden unit, in float64."""
        n_hidden = weights.shape[1]
        for rows in _slices(self.n_rows, max(n_hidden, BLOCK_ENTRIES // n_hidden)):
            if self._smoothed:
                yield rows, product(self._features[rows], weights).astype(np.float64, copy=False)
            else:
                some = self._samples._replace(rows=self._samples.rows[rows])
                projector = Projector(some, self._n_hops, n_hidden, weights.dtype.type)
                yield rows, projector.project(weights)


def _slices(length: int, step: int) -> list[slice]:
    step = max(step, 1)
    return [slice(start, start + step) for start in range(0, length, step)]
