"""Shared sampling: every graph follows the same words, drawn from a proposal over labels."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from skgraph._compiled import (
    GOLDEN,
    combine,
    compiled,
    draw_uniform,
    inlined,
    interruptible,
    pick,
    scramble,
    stream,
    to_uniform,
    uniforms,
)
from skgraph._typing import Array
from skgraph.kernels._common import Batch, cumulate, expand, group_by, lengths_from, log_total
from skgraph.kernels._mcrw._words import WordEstimates, WordTable, tabulate

PROPOSALS = ("uniform", "random", "norm_fro", "norm_l1")
# This much of a proposal is uniform, so that every label can be drawn.
UNIFORM_SHARE = 0.01


class Alphabet(NamedTuple):
    """Labels with a number for each."""

    labels: Array
    weights: Array


class SharedWords(NamedTuple):
    """The words that every graph follows, one for each column."""

    bounds: Array  # word i is letters[bounds[i]:bounds[i + 1]]; the first is a start label
    letters: Array
    log_weights: Array
    names: Array  # a hash for each column


def label_norms(power: int, batch: Batch) -> tuple[Alphabet, Alphabet]:
    """For each graph, the norm of each start label's part of v and each letter's part of P."""

    def norms(owners: Array, labels: Array, values: Array) -> Alphabet:
        groups = group_by(owners, labels, batch.n_graphs)
        totals = cumulate(groups.bounds, values[groups.order] ** power)[1]
        return Alphabet(groups.keys, totals ** (1 / power))

    owners = expand(batch.node_bounds)
    starts = norms(owners, batch.labels, batch.v)
    return starts, norms(owners[batch.sources], batch.letters, batch.transitions())


def propose(norms: Sequence[Alphabet], proposal: str, seed: int) -> Alphabet:
    """The distinct labels, in order, and the chance of drawing each."""
    listed, sizes = map(np.concatenate, zip(*norms, strict=True))
    labels, inverse = np.unique(listed, return_inverse=True)
    uniform = np.ones(len(labels)) / len(labels)
    if proposal == "random":
        weights = uniforms(labels, stream(seed, "proposal"))
    else:
        weights = np.bincount(inverse, sizes)
    if proposal == "uniform" or not weights.any():
        return Alphabet(labels, uniform)
    return Alphabet(labels, (1 - UNIFORM_SHARE) * weights / weights.sum() + UNIFORM_SHARE * uniform)


def draw_words(
    starts: Alphabet,
    steps: Alphabet,
    n_lengths: int,
    n_words: int,
    kind: str,
    decay: float,
    seed: int,
) -> SharedWords:
    lengths = lengths_from(draw_uniform(seed, "lengths", n_lengths), kind, decay)
    # Length 0 is exact, and without any edge there is no longer word.
    lengths = np.repeat(lengths[(lengths > 0) & (len(steps.labels) > 0)], n_words)
    bounds = np.r_[0, np.cumsum(lengths + 1)]
    is_start = np.zeros(bounds[-1], dtype=bool)
    is_start[bounds[:-1]] = True
    draws = draw_uniform(seed, "letters", len(is_start))
    letters, log_chances = np.empty(len(draws), np.uint64), np.empty(len(draws))
    for (labels, chances), places in ((starts, is_start), (steps, ~is_start)):
        chosen = chances.cumsum()[:-1].searchsorted(draws[places], side="right")
        letters[places], log_chances[places] = labels[chosen], np.log(chances[chosen])
    log_share = log_total(kind, decay) - math.log(n_lengths * n_words)
    log_weights = (log_share - np.add.reduceat(log_chances, bounds[:-1])) / 2
    return SharedWords(bounds, letters, log_weights, column_names(len(lengths)))


def column_names(count: int) -> Array:
    return np.arange(1, count + 1, dtype=np.uint64) * GOLDEN


def sample_shared(
    shared_words: SharedWords, n_repeats: int, known: tuple[Array, Array], batch: Batch
) -> tuple[WordTable, int | None]:
    """The batch's words, and the first graph with a label outside the `known` ones."""
    # Choosing the start is a step from one more node of each graph, its root.
    n_nodes, owners, sources = len(batch.labels), expand(batch.node_bounds), batch.sources
    order = batch.order
    moves = group_by(
        np.r_[sources, n_nodes + owners],
        np.r_[batch.letters, batch.labels[order]],
        n_nodes + batch.n_graphs,
    )
    targets = np.r_[batch.targets, order][moves.order]
    chances, totals = cumulate(
        moves.bounds, np.r_[batch.transitions(), batch.v[order]][moves.order]
    )
    with np.errstate(divide="ignore"):
        steps = moves.owned, moves.keys, moves.bounds, chances, np.log(totals), targets
    estimates = WordEstimates(*_follow(*shared_words, steps, batch.w, batch.keys, n_repeats))
    # The other kind, a lookup table, overflows on 64-bit hashes in numpy 2.0.
    unseen = ~np.isin(batch.labels, known[0], kind="sort")
    unseen[sources[~np.isin(batch.letters, known[1], kind="sort")]] = True
    first_unseen = batch.first + int(owners[unseen.argmax()]) if unseen.any() else None
    return tabulate(batch, estimates), first_unseen


@interruptible
@compiled
def _follow(
    bounds: Array,
    letters: Array,
    log_weights: Array,
    names: Array,
    steps: tuple[Array, ...],
    w: Array,
    keys: Array,
    n_repeats: int,
) -> tuple[Array, Array, Array]:
    capacity = len(keys) * len(names)
    counts = np.zeros(len(keys), np.int64)
    words, estimates = np.empty(capacity, np.uint64), np.empty((capacity, 2), np.float64)
    count = 0
    for graph in range(len(keys)):
        for column in range(len(names)):
            word = letters[bounds[column] : bounds[column + 1]]
            column_key = combine(keys[graph], names[column])
            for replica in range(2):
                total = 0.0
                for repeat in range(n_repeats):
                    key = combine(column_key, np.uint64(2 * repeat + replica))
                    total += _walk(word, log_weights[column], len(w) + graph, steps, w, key)
                estimates[count, replica] = total / n_repeats
            if estimates[count, 0] != 0 or estimates[count, 1] != 0:
                words[count] = names[column]
                count += 1
                counts[graph] += 1
    return counts, words[:count], estimates[:count]


@inlined
def _walk(
    word: Array, log_weight: float, node: int, steps: tuple[Array, ...], w: Array, key: Any
) -> float:
    """Take only arcs that match the word, weighted by their total probability."""
    owned, labels, bounds, chances, log_totals, targets = steps
    for letter in word:
        group, stop = owned[node], owned[node + 1]
        while stop - group > 1:
            middle = (group + stop) >> 1
            group, stop = (middle, stop) if labels[middle] <= letter else (group, middle)
        if group == stop or labels[group] != letter or log_totals[group] == -np.inf:
            return 0.0
        key += GOLDEN
        log_weight += log_totals[group]
        node = targets[pick(chances, bounds[group], bounds[group + 1], to_uniform(scramble(key)))]
    return math.exp(log_weight) * w[node]
