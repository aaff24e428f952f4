"""Searches inside compiled loops."""

from typing import Any

import numpy as np

from skgraph._compiled import compiled
from skgraph._typing import Array


@compiled
def pick(cumulative: Array, start: int, stop: int, u: float) -> int:
    """The first position in [start, stop) whose cumulative probability exceeds u."""
    # Equal probabilities are the common case, and for them this guess is right.
    guess = start + int(u * (stop - start))
    if u < cumulative[guess] and (guess == start or cumulative[guess - 1] <= u):
        return guess
    stop -= 1
    while start < stop:
        middle = (start + stop) >> 1
        if cumulative[middle] <= u:
            start = middle + 1
        else:
            stop = middle
    return start


@compiled
def table_size(n_keys: int) -> int:
    """A power of two that keeps a hash table at most half full."""
    size = 2
    while size < 2 * n_keys:
        size *= 2
    return size


@compiled
def find_or_add(table: Array, size: int, keys: Array, first: int, count: int, key: Any) -> int:
    """The position of `key` in ``keys[first:count]``; if it is new, it is put at `count`.

    `table` maps hashes to positions. Those before `first` are stale, so it needs no clearing.
    """
    slot = np.int64(key >> np.uint64(32)) & (size - 1)
    while table[slot] >= first:
        if keys[table[slot]] == key:
            return table[slot]
        slot = (slot + 1) & (size - 1)
    table[slot], keys[count] = count, key
    return count
