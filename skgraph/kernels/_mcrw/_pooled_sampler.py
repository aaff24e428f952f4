"""Pooled sampling: free walks, each of whose prefixes is credited to the word that it read."""

from typing import NamedTuple

import numpy as np

from skgraph._compiled import (
    GOLDEN,
    combine,
    compiled,
    draw_uniform,
    find_or_add,
    interruptible,
    pick,
    scramble,
    table_size,
    to_uniform,
)
from skgraph._typing import Array
from skgraph.kernels._common import Batch, cumulate, log_coefficients, survival
from skgraph.kernels._mcrw._words import WordEstimates, WordTable, tabulate

STOPPED = np.uint64(0)  # in place of the word of a walk that has reached a dead end


class Schedule(NamedTuple):
    """For each depth from 1, how many walks reach it and what one of them counts for."""

    n_walks: Array
    credits: Array


def plan_depths(n_walks: int, kind: str, decay: float, seed: int) -> Schedule:
    expected = n_walks * survival(kind, decay)
    counts = np.floor(expected + draw_uniform(seed, "depths", 1)).astype(np.int64)
    depths = np.flatnonzero(counts)
    # A depth that is reached only by chance weighs more when it is.
    log_weights = log_coefficients(kind, decay, depths + 1) - np.log(
        np.minimum(1, expected[depths])
    )
    return Schedule(counts[depths], np.exp(log_weights / 2) / counts[depths])


def sample_pooled(schedule: Schedule, batch: Batch) -> WordTable:
    chances, _ = cumulate(batch.indptr, batch.weights)
    start_chances, masses = cumulate(batch.node_bounds, batch.v.take(batch.order))
    starts = batch.node_bounds, batch.order, start_chances, masses, batch.labels
    steps = batch.indptr, chances, batch.targets, batch.letters
    capacity = 2 * int(schedule.n_walks.sum()) * batch.n_graphs
    return tabulate(
        batch, WordEstimates(*walk_freely(starts, steps, batch.w, batch.keys, *schedule, capacity))
    )


@interruptible
@compiled
def walk_freely(
    starts: tuple[Array, ...],
    steps: tuple[Array, ...],
    w: Array,
    keys: Array,
    n_walks: Array,
    credits: Array,
    capacity: int,
) -> tuple[Array, Array, Array]:
    """Advance all walks of both replicas one depth at a time, and pool equal words."""
    node_bounds, order, start_chances, masses, labels = starts
    indptr, chances, targets, letters = steps
    counts = np.zeros(len(keys), np.int64)
    words, estimates = np.empty(capacity, np.uint64), np.zeros((capacity, 2))
    # Walk i belongs to replica i % 2, so the walks that go deeper are a prefix of both.
    width = 2 * n_walks[0] if len(n_walks) else 0
    nodes, read = np.empty(width, np.uint32), np.empty(width, np.uint64)
    table = np.full((table_size(width), 2), -1, np.int64)
    count = 0
    for graph in range(len(keys)):
        if masses[graph] == 0:
            continue
        for replica in range(2):
            # Steps of the golden ratio spread any prefix of the starts evenly over v.
            position = combine(keys[graph], np.uint64(replica))
            for walk in range(replica, width, 2):
                position += GOLDEN
                at = pick(
                    start_chances, node_bounds[graph], node_bounds[graph + 1], to_uniform(position)
                )
                nodes[walk], read[walk] = order[at], labels[order[at]]
        state, before = combine(keys[graph], np.uint64(2)), count
        for depth in range(len(n_walks)):
            first, size = count, table_size(2 * n_walks[depth])
            credit = masses[graph] * credits[depth]
            for walk in range(2 * n_walks[depth]):
                node = nodes[walk]
                if indptr[node] < indptr[node + 1]:
                    state += GOLDEN
                    arc = pick(chances, indptr[node], indptr[node + 1], to_uniform(scramble(state)))
                    nodes[walk] = targets[np.uint64(arc)]
                    read[walk] = combine(read[walk], letters[np.uint64(arc)])
                else:
                    read[walk] = STOPPED
            for walk in range(2 * n_walks[depth]):
                if read[walk] != STOPPED:
                    at = find_or_add(table, size, first, count, read[walk])
                    words[np.uint64(at)] = read[walk]
                    count += at == count
                    estimates[np.uint64(at), walk & 1] += credit * w[nodes[walk]]
        counts[graph] = count - before
    return counts, words[:count], estimates[:count]
