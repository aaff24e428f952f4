"""The walk view: the chance of walking from one label to another in k steps."""

from collections.abc import Sequence

import numpy as np

from skgraph._compiled import LANES, compiled, factorize, load, multiply_add, splat, store
from skgraph._typing import Array
from skgraph.graph import Graph
from skgraph.kernels._common import Packed, expand, pack, transition_chances
from skgraph.kernels._profile._counts import Counts, Labelling, labellings, tally

# The most distinct (label, degree) in one graph. DD, with the most of the standard sets, has 208.
MAX_LABELS = 2000


def refuse_many_labels(graphs: Sequence[Graph], node_labels: bool) -> None:
    for index, graph in enumerate(graphs):
        if graph.n_nodes > MAX_LABELS:
            count = len(labellings(pack([graph], node_labels, False))[1].table)
            if count > MAX_LABELS:
                raise ValueError(
                    f"Graph {index} has {count:,} distinct pairs of label and degree, and the "
                    f"limit is {MAX_LABELS:,}, since walks are counted between every two. Use "
                    "coarser labels, node_label=None if they are names, or n_steps=0."
                )


def count_walks(
    packed: Packed, both: tuple[Labelling, Labelling], rows: Array, n_steps: int
) -> Counts:
    """Sums of Pᵏ[i, j] by the labels of i and j, each for the entry of `rows` at i."""
    table = np.concatenate([labelling.table for labelling in both])
    parts = [
        _entries(packed, codes.astype(np.int64), len(table), rows, n_steps)
        for codes in (both[0].codes, both[1].codes + len(both[0].table))
    ]
    entry_rows, ids, values = map(np.concatenate, zip(*parts, strict=True))

    def describe(entries: Array) -> Array:
        steps, starts, ends = np.unravel_index(ids[entries], (n_steps + 1, len(table), len(table)))
        return np.column_stack([steps, table[starts], table[ends]])

    return tally(entry_rows, ids, values, rows[-1] + 1, describe)


def _entries(
    packed: Packed, codes: Array, n_codes: int, rows: Array, n_steps: int
) -> tuple[Array, Array, Array]:
    """Rows, ids and values. An id is a flat position in an array of (steps, start, end)."""
    # Walks end in the nodes of one graph and label, and start in those of one row and label.
    owners = expand(packed.node_bounds)
    ends, starts = (_groups(by, codes, n_codes, owners) for by in (owners, rows))
    _, start_bounds, start_nodes = starts
    capacity = len(start_nodes) + n_steps * np.diff(ends[1]) @ np.diff(start_bounds)
    out = np.empty(capacity, np.int32), np.empty(capacity, np.int64), np.empty(capacity)

    count = len(start_nodes)
    out[0][:count] = rows[start_nodes]
    out[1][:count] = codes[start_nodes] * (n_codes + 1)
    out[2][:count] = np.bincount(starts[0])
    if n_steps:
        chances = transition_chances(packed.indptr, packed.weights, packed.degrees)
        arcs = packed.node_bounds, packed.indptr, packed.targets, chances
        count = _push_labels(arcs, starts, ends, codes, n_codes, rows, n_steps, out, count)
    return out[0][:count], out[1][:count], out[2][:count]


def _groups(by: Array, codes: Array, n_codes: int, owners: Array) -> tuple[Array, Array, Array]:
    """Each node's group, the bounds of each graph's groups, and a node of each group."""
    groups, nodes = factorize(by.astype(np.int64) * n_codes + codes)
    return groups, owners[nodes].searchsorted(np.arange(owners[-1] + 2)), nodes


@compiled
def _push_labels(
    arcs: tuple[Array, ...],
    starts: tuple[Array, ...],
    ends: tuple[Array, ...],
    codes: Array,
    n_codes: int,
    rows: Array,
    n_steps: int,
    out: tuple[Array, ...],
    count: int,
) -> int:
    """Multiply P into the indicator columns of LANES end labels at a time."""
    node_bounds, indptr, targets, chances = arcs
    start_groups, start_bounds, start_nodes = starts
    end_groups, end_bounds, end_nodes = ends
    out_rows, out_ids, out_values = out
    current, following = np.empty(len(codes) * LANES), np.empty(len(codes) * LANES)
    sums = np.zeros(len(start_nodes) * LANES)
    for graph in range(len(node_bounds) - 1):
        nodes = range(node_bounds[graph], node_bounds[graph + 1])
        for first in range(end_bounds[graph], end_bounds[graph + 1], LANES):
            n_lanes = min(LANES, end_bounds[graph + 1] - first)
            for node in nodes:
                for lane in range(LANES):
                    current[node * LANES + lane] = end_groups[node] == first + lane
            for step in range(1, n_steps + 1):
                for node in nodes:
                    total = splat(sums, 0)
                    for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                        reached = load(current, targets[arc] * LANES)
                        total = multiply_add(splat(sums, chances[arc]), reached, total)
                    store(following, node * LANES, total)
                    at = start_groups[node] * LANES
                    store(sums, at, multiply_add(splat(sums, 1), total, load(sums, at)))
                current, following = following, current
                for group in range(start_bounds[graph], start_bounds[graph + 1]):
                    node = start_nodes[group]
                    prefix = (step * n_codes + codes[node]) * n_codes
                    for lane in range(n_lanes):
                        # Written in any case and kept if positive, since a branch is slower.
                        out_rows[count] = rows[node]
                        out_ids[count] = prefix + codes[end_nodes[first + lane]]
                        out_values[count] = sums[group * LANES + lane]
                        count += sums[group * LANES + lane] > 0
                    store(sums, group * LANES, splat(sums, 0))
    return count
