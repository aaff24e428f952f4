"""Sparse counts of terms.

A term is one thing that a view counts: a subtree, a kind of walk or a cell. It is described by
a row of five integers, and known by a hash of that row.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import combine, compiled, factorize
from skgraph._typing import Array
from skgraph.kernels._common import Packed, count_neighbours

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


def to_vocabulary(counts: Counts, vocabulary: Array) -> sp.csr_array:
    """The counts, with a column for each key of the sorted vocabulary. Others are left out."""
    matrix, columns = counts.matrix, vocabulary.searchsorted(counts.keys)
    known = np.flatnonzero(columns < len(vocabulary))
    known = known[vocabulary[columns[known]] == counts.keys[known]]
    if len(known) < len(columns):
        matrix = matrix[:, known]
    # liblinear and the forests take only 32-bit indices.
    indices = columns[known].astype(np.int32)[matrix.indices]
    shape = matrix.shape[0], len(vocabulary)
    return sp.csr_array((matrix.data, indices, matrix.indptr.astype(np.int32)), shape)


def stack(parts: list[Counts], vocabulary: Array) -> sp.csr_array:
    """The parts' rows over one vocabulary. It empties `parts`, which are as large as the result."""
    blocks = []
    while parts:
        blocks.append(to_vocabulary(parts.pop(0), vocabulary))
    return sp.vstack(blocks, format="csr")
