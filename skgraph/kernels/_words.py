"""From the words that walks read to a sparse matrix with a column for each word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skgraph._compiled import compiled
from skgraph._compiled.random import combine
from skgraph._compiled.search import find_or_add, table_size
from skgraph._typing import Array, Matrix
from skgraph.kernels._batch import Batch


class Readings(NamedTuple):
    """Each replica's estimate of some words, as 64-bit hashes, graph after graph."""

    counts: Array  # of each graph's words
    words: Array
    estimates: Array  # of shape (n_words, 2)


class WordTable(NamedTuple):
    """The mean of the replicas, with each graph's words in order."""

    counts: Array
    words: Array
    values: Array
    squared_norms: Array
    cross_products: Array
    keys: Array


def tabulate(batch: Batch, sampled: Readings) -> WordTable:
    """Join the sampled words to the exact ones of length 0."""
    exact = Readings(*_single_nodes(batch.node_bounds, batch.labels, batch.v * batch.w))
    counts, words, estimates = map(np.concatenate, zip(exact, sampled, strict=True))
    rows = np.repeat(np.tile(np.arange(batch.n_graphs, dtype=np.uint32), 2), counts)
    counts = exact.counts + sampled.counts
    starts = counts.cumsum() - counts
    words, values, squares, crosses = _by_graph(starts, words.argsort(), rows, words, estimates)
    return WordTable(counts, words, values, squares, crosses, batch.keys)


@compiled
def _single_nodes(node_bounds: Array, labels: Array, products: Array) -> tuple[Array, Array, Array]:
    counts = np.empty(len(node_bounds) - 1, np.int64)
    words, estimates = np.empty(len(labels), np.uint64), np.zeros((len(labels), 2), np.float64)
    table = np.full(table_size(len(labels)), -1, np.int64)
    count = 0
    for graph in range(len(counts)):
        first, size = count, table_size(node_bounds[graph + 1] - node_bounds[graph])
        for node in range(node_bounds[graph], node_bounds[graph + 1]):
            word = combine(labels[node], np.uint64(2))
            at = find_or_add(table, size, words, first, count, word)
            count += at == count
            estimates[at, 0] += products[node]
            estimates[at, 1] += products[node]
        counts[graph] = count - first
    return counts, words[:count], estimates[:count]


@compiled
def _by_graph(
    cursors: Array, order: Array, rows: Array, words: Array, estimates: Array
) -> tuple[Array, Array, Array, Array]:
    sorted_words, values = np.empty(len(words), np.uint64), np.empty(len(words), np.float64)
    squares, crosses = np.zeros(len(cursors), np.float64), np.zeros(len(cursors), np.float64)
    for entry in order:
        row, first, second = rows[entry], estimates[entry, 0], estimates[entry, 1]
        mean = (first + second) / 2
        sorted_words[cursors[row]], values[cursors[row]] = words[entry], mean
        cursors[row] += 1
        squares[row] += mean * mean
        crosses[row] += first * second
    return sorted_words, values, squares, crosses


def join_tables(tables: Sequence[WordTable]) -> WordTable:
    return WordTable(*map(np.concatenate, zip(*tables, strict=True)))


def distinct(words: Array) -> Array:
    words = np.sort(words)  # np.unique hashes, which is many times slower
    return words[np.r_[True, words[1:] != words[:-1]]]


def to_matrix(table: WordTable, vocabulary: Array) -> Matrix:
    """A column for each word of the sorted vocabulary; other words are left out."""
    # liblinear takes only 32-bit indices.
    dtype = np.int32 if max(len(table.words), len(vocabulary)) < 2**31 else np.int64
    indptr, columns = np.zeros(len(table.counts) + 1, dtype), np.empty(len(table.words), dtype)
    values = np.empty(len(table.words))
    _look_up(vocabulary, table.counts, table.words, table.values, indptr, columns, values)
    stored = slice(indptr[-1])
    return sp.csr_array(
        (values[stored], columns[stored], indptr), (len(table.counts), len(vocabulary))
    )


@compiled
def _look_up(
    vocabulary: Array,
    counts: Array,
    words: Array,
    values: Array,
    indptr: Array,
    columns: Array,
    kept_values: Array,
) -> None:
    # Hashes are spread evenly, so a directory of their leading bits lands beside each word.
    bits = 1
    while 2 << bits < len(vocabulary):
        bits += 1
    shift = np.uint64(64 - bits)
    directory = np.zeros((1 << bits) + 1, columns.dtype)
    for word in vocabulary[:-1]:
        directory[(word >> shift) + np.uint64(1)] += 1
    for bucket in range(1 << bits):
        directory[bucket + 1] += directory[bucket]
    for entry in range(len(words)):
        columns[entry] = directory[words[entry] >> shift]
    entry = kept = 0
    for row in range(len(counts)):
        for _ in range(counts[row]):
            word, at = words[entry], np.int64(columns[entry])
            while at < len(vocabulary) - 1 and vocabulary[at] < word:
                at += 1
            if vocabulary[at] == word:
                columns[kept], kept_values[kept] = at, values[entry]
                kept += 1
            entry += 1
        indptr[row + 1] = kept
