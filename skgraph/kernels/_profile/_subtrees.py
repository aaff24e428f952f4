"""The subtree view: labels, labels with degrees, and Weisfeiler-Lehman labels."""

import numpy as np

from skgraph._typing import Array
from skgraph.kernels._common import Packed, join_letters
from skgraph.kernels._profile._counts import ANY, Counts, Labelling, tally


def count_subtrees(packed: Packed, with_degree: Labelling, rows: Array, n_rounds: int) -> Counts:
    """Each node counts once at each depth, for its entry of `rows`."""
    rounds = [packed.labels]
    for _ in range(n_rounds):
        rounds.append(join_letters(packed, rounds[-1]))
    # The small codes of the last column stand beside 64-bit hashes, from 1 since 0 is a label.
    ids = np.column_stack([*rounds, with_degree.codes.astype(np.uint64) + np.uint64(1)])

    def describe(entries: Array) -> Array:
        nodes, depths = np.divmod(entries, ids.shape[1])
        has_degree = depths > n_rounds
        labels, degrees = with_degree.table[with_degree.codes[nodes]].T
        hashes = np.where(has_degree, 0, ids.view(np.int64)[nodes, depths])
        depths[has_degree], degrees[~has_degree] = 0, ANY
        return np.column_stack([depths, labels, degrees, hashes, np.full(len(nodes), ANY)])

    return tally(rows.repeat(ids.shape[1]), ids.ravel(), np.ones(ids.size), rows[-1] + 1, describe)
