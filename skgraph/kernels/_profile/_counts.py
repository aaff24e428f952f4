"""Sparse counts of terms.

A term is one thing that a view counts: a subtree, a kind of walk or a cell. It is described by
a row of five integers, and known by a hash of that row.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import combine, compiled, factorize
from skgraph._threads import in_threads
from skgraph._typing import Array
from skgraph.kernels._common import Packed, count_neighbours, find_columns

# The columns of a term. A walk has two labels. A subtree has its hash in place of the second,
# and a cell its number. A label without its degree has ANY there.
DEPTH, LABEL, DEGREE, SECOND, SECOND_DEGREE = range(5)
ANY = -1


class Labelling(NamedTuple):
    """The nodes' labels, either alone or joined with their degrees."""

    codes: Array  # each node's row in `table`
    table: Array  # the distinct (label, degree)


class Counts(NamedTuple):
    matrix: sp.csr_array
    keys: Array  # of its columns, in rising order
    terms: Array  # of its columns; empty unless they are to be named


def labellings(packed: Packed) -> tuple[Labelling, Labelling]:
    """The labels alone, and with the number of out-neighbours."""
    labels, degrees = packed.labels.view(np.int64), count_neighbours(packed)
    codes, firsts = factorize(labels)
    plain = Labelling(codes, np.column_stack([labels[firsts], np.full(len(firsts), ANY)]))
    codes, firsts = factorize(codes.astype(np.int64) << 32 | degrees)
    return plain, Labelling(codes, np.column_stack([labels[firsts], degrees[firsts]]))


def tally(
    rows: Array, ids: Array, values: Array, n_rows: int, describe: Callable[[Array], Array]
) -> Counts:
    """Add up entries by row and id. `describe` gives the terms of some entries' positions."""
    codes, firsts = factorize(ids)
    terms = describe(firsts)
    keys = np.empty(len(terms), np.uint64)
    _hash_rows(terms.view(np.uint64), keys)
    order = keys.argsort()
    columns = np.empty(len(keys), np.int32)
    columns[order] = np.arange(len(keys))
    # Going through columns sorts each row in linear time.
    by_column = sp.csc_array((values, (rows, columns[codes])), (n_rows, len(keys)))
    return Counts(by_column.tocsr(), keys[order], terms[order])


@compiled
def _hash_rows(terms: Array, keys: Array) -> None:
    for row in range(len(terms)):
        key = np.uint64(0)
        for column in range(terms.shape[1]):
            key = combine(key, terms[row, column])
        keys[row] = key


def locate(parts: Sequence[Counts], vocabulary: Array, n_jobs: int | None) -> list[Array]:
    """For each part, the place of each of its columns in the vocabulary, or -1."""
    places = find_columns(np.concatenate([part.keys for part in parts]), vocabulary, n_jobs)
    return np.split(places, np.cumsum([len(part.keys) for part in parts])[:-1])


def join(
    views: Sequence[list[Counts]], vocabularies: Sequence[Array], n_jobs: int | None
) -> sp.csr_array:
    """Each view's batches one below another, and the views side by side.

    It empties the lists as it goes, since they are as large as the result.
    """
    places = [locate(*view, n_jobs) for view in zip(views, vocabularies, strict=True)]
    offsets = np.cumsum([0, *map(len, vocabularies)])
    # The entries of each view in each row, and where in the result they start.
    sizes = np.column_stack(
        [np.concatenate(list(map(_count_known, *view))) for view in zip(views, places, strict=True)]
    )
    bounds = np.r_[0, sizes.cumsum()]
    starts = bounds[:-1].reshape(sizes.shape)
    # liblinear and the forests take only 32-bit indices.
    index_type = np.int32 if bounds[-1] < 2**31 else np.int64
    values, columns = np.empty(bounds[-1]), np.empty(bounds[-1], index_type)
    firsts = np.cumsum([0] + [part.matrix.shape[0] for part in views[0]])
    batches = dict(enumerate(zip(*views, strict=True)))
    for parts in views:
        parts.clear()

    def copy(batch: int) -> None:
        for view, (matrix, *_) in enumerate(batches.pop(batch)):
            rows = matrix.indptr, matrix.indices, matrix.data
            targets = (
                places[view][batch],
                offsets[view],
                starts[firsts[batch] : firsts[batch + 1], view].copy(),
            )
            _copy_known(*rows, *targets, columns, values)

    in_threads(copy, range(len(batches)), n_jobs)
    indptr = bounds[:: len(views)].astype(index_type)
    return sp.csr_array((values, columns, indptr), (len(sizes), offsets[-1]))


def _count_known(part: Counts, places: Array) -> Array:
    matrix = part.matrix if places.min() >= 0 else part.matrix[:, places >= 0]
    return np.diff(matrix.indptr)


@compiled
def _copy_known(
    indptr: Array,
    indices: Array,
    values: Array,
    places: Array,
    offset: int,
    starts: Array,
    out_columns: Array,
    out_values: Array,
) -> None:
    for row in range(len(indptr) - 1):
        at = np.uint64(starts[row])
        for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            place = places[np.uint64(indices[entry])]
            if place >= 0:
                out_columns[at], out_values[at] = offset + place, values[entry]
                at += np.uint64(1)
