"""The words that walks read, as one sorted table for each graph.

A word is a walk's first label followed by the letter of each arc that it takes. A replica is
one of a graph's two independent sets of walks.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skgraph._compiled import bucket_of, combine, compiled, find_or_add, interruptible, table_size
from skgraph._threads import in_threads
from skgraph._typing import Array
from skgraph.kernels._common import Batch


class WordEstimates(NamedTuple):
    """Each replica's estimate of some words, as 64-bit hashes, graph after graph."""

    counts: Array  # of each graph's words
    words: Array
    estimates: Array  # of shape (n_words, 2)


class WordTable(NamedTuple):
    """The mean of the replicas, with each graph's words in order."""

    counts: Array
    words: Array
    values: Array
    deviations: Array  # half the replicas' difference, as a share of the value
    squared_norms: Array
    cross_products: Array
    keys: Array


def tabulate(batch: Batch, sampled: WordEstimates) -> WordTable:
    """Join the sampled words to the exact ones of length 0."""
    labels, products = batch.labels.take(batch.order), (batch.v * batch.w).take(batch.order)
    exact = WordEstimates(*_single_nodes(batch.node_bounds, labels, products))
    counts = exact.counts + sampled.counts
    words, values = np.empty(counts.sum(), np.uint64), np.empty(counts.sum())
    squares, crosses = np.zeros((2, batch.n_graphs))
    deviations, buckets = np.empty(len(words), np.float32), np.empty(2 * counts.max() + 1, np.int64)
    _merge((exact, sampled), buckets, words, values, deviations, squares, crosses)
    return WordTable(counts, words, values, deviations, squares, crosses, batch.keys)


@interruptible
@compiled
def _single_nodes(node_bounds: Array, labels: Array, products: Array) -> tuple[Array, Array, Array]:
    counts = np.empty(len(node_bounds) - 1, np.int64)
    words, estimates = np.empty(len(labels), np.uint64), np.zeros((len(labels), 2), np.float64)
    table = np.full((table_size(len(labels)), 2), -1, np.int64)
    count = 0
    for graph in range(len(counts)):
        first, size = count, table_size(node_bounds[graph + 1] - node_bounds[graph])
        for node in range(node_bounds[graph], node_bounds[graph + 1]):
            word = combine(labels[node], np.uint64(2))
            at = find_or_add(table, size, first, count, word)
            words[at] = word
            count += at == count
            estimates[at, 0] += products[node]
            estimates[at, 1] += products[node]
        counts[graph] = count - first
    return counts, words[:count], estimates[:count]


@compiled
def _merge(
    parts: tuple[WordEstimates, WordEstimates],
    buckets: Array,
    words: Array,
    values: Array,
    deviations: Array,
    squares: Array,
    crosses: Array,
) -> None:
    """Sort each graph's words. Hashes are spread evenly, so buckets all but do that."""
    start = first_start = second_start = 0
    for graph in range(len(squares)):
        starts = first_start, second_start
        size = parts[0].counts[graph] + parts[1].counts[graph]
        for bucket in range(2 * size + 1):
            buckets[bucket] = 0
        for side in range(2):
            counts, read, _ = parts[side]
            for entry in range(starts[side], starts[side] + counts[graph]):
                buckets[bucket_of(read[entry], 2 * size) + np.uint64(1)] += 1
        for bucket in range(2 * size):
            buckets[bucket + 1] += buckets[bucket]
        for side in range(2):
            counts, read, estimates = parts[side]
            for entry in range(starts[side], starts[side] + counts[graph]):
                bucket = bucket_of(read[entry], 2 * size)
                mean = (estimates[entry, 0] + estimates[entry, 1]) / 2
                place = np.uint64(start + buckets[bucket])
                buckets[bucket] += 1
                words[place], values[place] = read[entry], mean
                deviations[place] = estimates[entry, 0] / mean - 1 if mean else 0
                squares[graph] += mean * mean
                crosses[graph] += estimates[entry, 0] * estimates[entry, 1]
        for at in range(start + 1, start + size):
            while at > start and words[at - 1] > words[at]:
                words[at - 1], words[at] = words[at], words[at - 1]
                values[at - 1], values[at] = values[at], values[at - 1]
                deviations[at - 1], deviations[at] = deviations[at], deviations[at - 1]
                at -= 1
        start += size
        first_start += parts[0].counts[graph]
        second_start += parts[1].counts[graph]


def join_tables(tables: Sequence[WordTable], n_jobs: int | None) -> WordTable:
    fields = list(zip(*tables, strict=True))
    return WordTable(*in_threads(np.concatenate, fields, n_jobs if len(tables) > 2 else 1))
