"""Nodes or arcs grouped by owner and label, and the chances of choosing within a group."""

from typing import NamedTuple

import numpy as np

from skgraph._compiled import compiled
from skgraph._typing import Array


class Groups(NamedTuple):
    order: Array  # the items, sorted by owner and then by key
    bounds: Array  # group i is order[bounds[i]:bounds[i + 1]]
    keys: Array  # of each group
    owned: Array  # owner j has the groups from owned[j] to owned[j + 1]


def group_by(owners: Array, keys: Array, n_owners: int) -> Groups:
    order = np.lexsort((keys, owners))
    owners, keys = owners[order], keys[order]
    is_first = np.ones(len(order), dtype=bool)
    is_first[1:] = (owners[1:] != owners[:-1]) | (keys[1:] != keys[:-1])
    starts = np.flatnonzero(is_first)
    owned = owners[starts].searchsorted(np.arange(n_owners + 1))
    return Groups(order, np.append(starts, len(order)), keys[starts], owned)


def cumulate(bounds: Array, weights: Array) -> tuple[Array, Array]:
    """The cumulative probabilities within each range of weights, and each range's total."""
    cumulative, totals = np.empty(len(weights)), np.empty(len(bounds) - 1)
    _cumulate(bounds, weights, cumulative, totals)
    return cumulative, totals


@compiled
def _cumulate(bounds: Array, weights: Array, cumulative: Array, totals: Array) -> None:
    for group in range(len(totals)):
        total = 0.0
        for item in range(np.uint64(bounds[group]), np.uint64(bounds[group + 1])):
            total += weights[item]
            cumulative[item] = total
        for item in range(np.uint64(bounds[group]), np.uint64(bounds[group + 1])):
            cumulative[item] /= total
        totals[group] = total
