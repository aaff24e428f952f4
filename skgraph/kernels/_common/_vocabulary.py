"""From the hashed words of each graph to a sparse matrix with a column for each word."""

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import bucket_of, compiled, prefetch
from skgraph._threads import count_threads, in_threads
from skgraph._typing import Array

WORDS_PER_TASK = 2**16


def distinct(words: Array, n_jobs: int | None) -> Array:
    """The sorted vocabulary. np.unique hashes, which is many times slower."""
    n_parts = count_threads(n_jobs) if len(words) > WORDS_PER_TASK else 1

    def sort_part(part: int) -> Array:
        chosen = np.empty_like(words)
        chosen = chosen[: _select(words, part, n_parts, chosen)]
        chosen.sort()
        is_first = np.ones(len(chosen), dtype=bool)
        is_first[1:] = chosen[1:] != chosen[:-1]
        return chosen[is_first]

    return np.concatenate(in_threads(sort_part, range(n_parts), n_jobs))


@compiled
def _select(words: Array, part: int, n_parts: int, out: Array) -> np.int64:
    """Copy the words in one of `n_parts` equal ranges of hashes, and count them."""
    count = np.uint64(0)
    for word in words:
        out[count] = word
        count += np.uint64(bucket_of(word, n_parts) == np.uint64(part))
    return np.int64(count)


def find_columns(words: Array, vocabulary: Array, n_jobs: int | None) -> Array:
    """Each word's place in the sorted vocabulary, or -1."""
    # liblinear takes only 32-bit indices.
    dtype = np.int32 if max(len(words), len(vocabulary)) < 2**31 else np.int64
    columns: Array = np.full(len(words), -1, dtype)
    if not len(vocabulary):
        return columns
    if 16 * len(words) < len(vocabulary):  # too few to repay a directory
        places = vocabulary[:-1].searchsorted(words)
        return np.where(vocabulary[places] == words, places, -1).astype(dtype)
    # Hashes are spread evenly, so a directory of their leading bits lands beside each word.
    bits = max(1, len(vocabulary).bit_length() - 2)
    directory, shift = np.zeros(2**bits + 1, dtype), np.uint64(64 - bits)
    _fill_directory(vocabulary, shift, directory)

    def look_up(first: int) -> None:
        part = slice(first, first + WORDS_PER_TASK)
        _look_up(vocabulary, directory, shift, words[part], columns[part])

    in_threads(look_up, range(0, len(columns), WORDS_PER_TASK), n_jobs)
    return columns


def to_matrix(
    counts: Array, words: Array, values: Array, vocabulary: Array, n_jobs: int | None
) -> sp.csr_array:
    """Rows of `counts` words each. Those outside the sorted vocabulary are left out."""
    columns, indptr = find_columns(words, vocabulary, n_jobs), np.r_[0, counts.cumsum()]
    if columns.min() < 0:
        known = np.flatnonzero(columns >= 0)
        values, columns, indptr = values[known], columns[known], known.searchsorted(indptr)
    shape = len(counts), len(vocabulary)
    return sp.csr_array((values, columns, indptr.astype(columns.dtype)), shape)


@compiled
def _fill_directory(vocabulary: Array, shift: np.uint64, directory: Array) -> None:
    for word in vocabulary[:-1]:  # Without the last word, no entry points past the end.
        directory[(word >> shift) + np.uint64(1)] += 1
    total = 0
    for bucket in range(len(directory)):
        total += directory[bucket]
        directory[bucket] = total


@compiled
def _look_up(
    vocabulary: Array, directory: Array, shift: np.uint64, words: Array, columns: Array
) -> None:
    # In a loop of their own, the processor overlaps these cache misses.
    for entry in range(len(words)):
        columns[entry] = directory[words[entry] >> shift]
    for entry in range(len(words)):
        prefetch(vocabulary, columns[min(entry + 16, len(words) - 1)])
        word, at = words[entry], np.int64(columns[entry])
        while at < len(vocabulary) - 1 and vocabulary[at] < word:
            at += 1
        columns[entry] = at if vocabulary[at] == word else -1
