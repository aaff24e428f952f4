"""The features as the first layer uses them: dropped out, and multiplied from either side."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import LANES, compiled, load, multiply_add, splat, store
from skgraph._typing import Array, Matrix
from skgraph.nodes._common import NumpyDevice


class DenseFeatures:
    """A mask has the shape of `values`. What `drop` returns is the products' first argument."""

    def __init__(self, features: Any, device: NumpyDevice) -> None:
        self.values = device.put(features)

    def drop(self, keep: Any) -> Any:
        return self.values if keep is True else self.values * keep

    def times(self, kept: Any, dense: Any) -> Any:
        return kept @ dense

    def transposed_times(self, kept: Any, dense: Any) -> Any:
        return kept.T @ dense


class TorchSparseFeatures(DenseFeatures):
    """Dropped entries become zeros, so that both patterns are built once."""

    def __init__(self, features: sp.csr_array, device: NumpyDevice) -> None:
        self._device = device
        self._pattern, self.values = device.put_sparse(features)
        order = np.arange(features.nnz)
        entries = sp.csr_array((order, features.indices, features.indptr), features.shape)
        self._transposed, self._order = device.put_sparse(entries.T.tocsr())

    def times(self, kept: Any, dense: Any) -> Any:
        return self._device.multiply(self._pattern, kept, dense)

    def transposed_times(self, kept: Any, dense: Any) -> Any:
        return self._device.multiply(self._transposed, kept.take(self._order), dense)


class SparseFeatures(DenseFeatures):
    """Dropped entries are removed, so that the products skip them."""

    def __init__(self, features: sp.csr_array, device: NumpyDevice) -> None:
        self._device, self._n_columns, self.values = device, features.shape[1], features.data
        self._all = features.indptr, features.indices, features.data
        # Each call of `drop` overwrites these.
        self._kept = [np.empty_like(part) for part in self._all]

    def drop(self, keep: Any) -> Any:
        if keep is True:
            return self._all
        count = _copy_kept(*self._all, keep, *self._kept)
        indptr, columns, values = self._kept
        return indptr, columns[:count], values[:count]

    def times(self, kept: Any, dense: Any) -> Any:
        return self._device.multiply(kept[:2], kept[2], dense)

    def transposed_times(self, kept: Any, dense: Any) -> Any:
        wide = self._device.pad(dense)
        out = self._device.pad(np.zeros((self._n_columns, dense.shape[1]), dense.dtype))
        _add_transposed_product(*kept, wide, out)
        return out[:, : dense.shape[1]]


def put_features(features: Matrix, device: NumpyDevice) -> DenseFeatures:
    if isinstance(features, np.ndarray):
        return DenseFeatures(features, device)
    return (SparseFeatures if device.xp is np else TorchSparseFeatures)(features, device)


@compiled
def _copy_kept(
    indptr: Array,
    columns: Array,
    values: Array,
    keep: Array,
    kept_indptr: Array,
    kept_columns: Array,
    kept_values: Array,
) -> int:
    count, kept_indptr[0] = np.uint64(0), 0
    for row in range(len(indptr) - 1):
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            # Writing every entry is faster than a branch that is taken at random.
            kept_columns[count], kept_values[count] = columns[entry], values[entry]
            count += np.uint64(keep[entry])
        kept_indptr[row + 1] = count
    return int(count)


@compiled
def _add_transposed_product(
    indptr: Array, columns: Array, values: Array, dense: Array, out: Array
) -> None:
    width = dense.shape[1]
    wide = width - width % (4 * LANES)
    for row in range(len(dense)):
        entries = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
        for lane in range(0, wide, 4 * LANES):
            at = row * width + lane
            a, b = load(dense, at), load(dense, at + LANES)
            c, d = load(dense, at + 2 * LANES), load(dense, at + 3 * LANES)
            for entry in range(*entries):
                value, at = splat(dense, values[entry]), columns[entry] * width + lane
                _add(out, at, value, a)
                _add(out, at + LANES, value, b)
                _add(out, at + 2 * LANES, value, c)
                _add(out, at + 3 * LANES, value, d)
        for lane in range(wide, width, LANES):
            a = load(dense, row * width + lane)
            for entry in range(*entries):
                _add(out, columns[entry] * width + lane, splat(dense, values[entry]), a)


@compiled
def _add(out: Array, at: int, a: Any, b: Any) -> None:
    store(out, at, multiply_add(a, b, load(out, at)))
