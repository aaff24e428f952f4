"""Searches inside compiled loops."""

from typing import Any

import numpy as np

from skgraph._compiled import borrowing, compiled
from skgraph._typing import Array


@borrowing
def pick(cumulative: Array, start: int, stop: int, u: float) -> int:
    """The first position in [start, stop) whose cumulative probability exceeds u."""
    # Equal probabilities are the common case, and for them this guess is right.
    # The test has no branch of its own, since the processor could not predict one.
    skipped = int(u * (stop - start))
    guess, before = np.uint64(start + skipped), np.uint64(start + max(skipped - 1, 0))
    if (u < cumulative[guess]) & ((skipped == 0) | (cumulative[before] <= u)):
        return start + skipped
    stop -= 1
    while start < stop:
        middle = (start + stop) >> 1
        if cumulative[middle] <= u:
            start = middle + 1
        else:
            stop = middle
    return start


@compiled
def bucket_of(key: Any, n_buckets: int) -> Any:
    """Which of that many equal ranges of hashes holds the key."""
    return ((key >> np.uint64(32)) * np.uint64(n_buckets)) >> np.uint64(32)


@compiled
def table_size(n_keys: int) -> int:
    """A power of two that keeps a hash table at most a quarter full."""
    size = 2
    while size < 4 * n_keys:
        size *= 2
    return size


@borrowing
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
