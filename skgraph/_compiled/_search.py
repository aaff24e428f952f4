"""Searches inside compiled loops."""

from typing import Any

import numpy as np

from skgraph._compiled._jit import compiled, inlined
from skgraph._compiled._random import scramble
from skgraph._typing import Array


@inlined
def pick(cumulative: Array, start: int, stop: int, u: float) -> int:
    """The first position in [start, stop) whose cumulative probability exceeds u."""
    # Equal probabilities are the common case, and for them this guess is right.
    # The test has no branch of its own, since the processor could not predict one.
    skipped = int(u * (stop - start))
    guess, before = np.uint64(start + skipped), np.uint64(start + max(skipped - 1, 0))
    stop -= 1
    if (u < cumulative[guess]) & ((skipped == 0) | (cumulative[before] <= u)):
        start = stop = start + skipped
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


@inlined
def find_or_add(table: Array, size: int, first: int, count: int, key: Any) -> int:
    """The position that `table` holds for `key`; a new key gets the position `count`.

    Each row holds a position and its key. Positions before `first` are stale, so the table
    needs no clearing.
    """
    slot = np.int64(key >> np.uint64(32)) & (size - 1)
    while table[slot, 0] >= first and table[slot, 1] != np.int64(key):
        slot = (slot + 1) & (size - 1)
    if table[slot, 0] < first:
        table[slot, 0], table[slot, 1] = count, np.int64(key)
    return table[slot, 0]


def factorize(keys: Array) -> tuple[Array, Array]:
    """Number 64-bit keys by first appearance: each one's number, and where each number starts.

    np.unique sorts for this, which is several times slower when few keys are distinct.
    """
    codes, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
    count = _factorize(keys.view(np.uint64), codes, firsts)
    return codes, firsts[:count].copy()


@compiled
def _factorize(keys: Array, codes: Array, firsts: Array) -> int:
    table, count = np.full((1024, 2), -1, np.int64), 0
    at = 0
    while at < len(keys):
        while at < len(keys) and 2 * count < len(table):
            codes[at] = find_or_add(table, len(table), 0, count, scramble(keys[at]))
            if codes[at] == count:
                firsts[count] = at
                count += 1
            at += 1
        if at < len(keys):
            table = np.full((4 * len(table), 2), -1, np.int64)
            for code in range(count):
                find_or_add(table, len(table), 0, code, scramble(keys[firsts[code]]))
    return count
