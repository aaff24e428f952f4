"""The product of two graphs, never formed: only node pairs with equal labels are its states."""

from typing import NamedTuple

import numpy as np

from skgraph._compiled import compiled
from skgraph._typing import Array
from skgraph.kernels._common import Batch, expand, group_by

# The columns of a block: its arcs in each graph, and the state matrices of their two ends.
G_START, G_STOP, H_START, H_STOP = range(4)
SOURCE_OFFSET, SOURCE_WIDTH, TARGET_OFFSET, TARGET_WIDTH, SOURCE_HEIGHT = range(4, 9)
# Making an array takes about as long as this many multiplications.
ALLOCATION_COST = 200


class Nodes(NamedTuple):
    """Each graph's nodes, grouped by label."""

    owned: Array
    keys: Array
    bounds: Array
    v: Array
    w: Array


class ArcGroups(NamedTuple):
    """Each graph's arcs, grouped by their own label and those of both ends."""

    owned: Array
    keys: Array
    bounds: Array
    source_groups: Array
    target_groups: Array


class SortedArcs(NamedTuple):
    """The arcs in that order. Their ends are ranks among the graph's nodes of that label."""

    sources: Array
    targets: Array
    weights: Array


class LabelIndex(NamedTuple):
    nodes: Nodes
    groups: ArcGroups
    arcs: SortedArcs

    def product_sizes(self) -> tuple[Array, Array]:
        """The states and arcs of each graph's product with itself; no other product has more."""
        states, arcs = (
            np.bincount(expand(part.owned), np.diff(part.bounds) ** 2.0, minlength=1)
            for part in (self.nodes, self.groups)
        )
        return states, arcs


def index_by_label(batch: Batch) -> LabelIndex:
    owners, sources = expand(batch.node_bounds), batch.sources
    nodes = group_by(owners, batch.labels, batch.n_graphs)
    places = nodes.order.argsort()
    node_groups = expand(nodes.bounds)[places]
    ranks = (places - nodes.bounds[node_groups]).astype(np.uint32)
    arcs = group_by(owners[sources], batch.letters + batch.labels[sources], batch.n_graphs)
    sources, targets, firsts = sources[arcs.order], batch.targets[arcs.order], arcs.bounds[:-1]
    return LabelIndex(
        Nodes(nodes.owned, nodes.keys, nodes.bounds, batch.v[nodes.order], batch.w[nodes.order]),
        ArcGroups(
            arcs.owned,
            arcs.keys,
            arcs.bounds,
            node_groups[sources[firsts]],
            node_groups[targets[firsts]],
        ),
        SortedArcs(ranks[sources], ranks[targets], batch.weights[arcs.order]),
    )


@compiled
def _common(owned: Array, keys: Array, g: int, h: int) -> Array:
    """The pairs of groups, one of each graph, that have one key."""
    a, b, count = owned[g], owned[h], 0
    pairs = np.empty((owned[g + 1] - a, 2), np.int64)
    while a < owned[g + 1] and b < owned[h + 1]:
        left, right = keys[a], keys[b]
        pairs[count, 0], pairs[count, 1] = a, b
        count += left == right
        a += left <= right
        b += left >= right
    return pairs[:count]


@compiled
def _states(nodes: Nodes, g: int, h: int) -> tuple[Array, Array, Array, Array]:
    """The product's v and w, and for each label of g the offset and width of its states.

    The states of one label form a matrix, with a row for each node of g and a column for
    each node of h. These matrices lie one after another.
    """
    bounds, first = nodes.bounds, nodes.owned[g]
    labels = _common(nodes.owned, nodes.keys, g, h)
    offsets = np.empty(nodes.owned[g + 1] - first, np.int64)
    widths = np.empty_like(offsets)
    size = 0
    for label in range(len(labels)):
        a, b = labels[label, 0], labels[label, 1]
        offsets[a - first] = size
        widths[a - first] = bounds[b + 1] - bounds[b]
        size += (bounds[a + 1] - bounds[a]) * widths[a - first]

    v, w, state = np.empty(size), np.empty(size), 0
    for label in range(len(labels)):
        a, b = labels[label, 0], labels[label, 1]
        for x in range(bounds[a], bounds[a + 1]):
            for y in range(bounds[b], bounds[b + 1]):
                v[state], w[state] = nodes.v[x] * nodes.v[y], nodes.w[x] * nodes.w[y]
                state += 1
    return v, w, offsets, widths


@compiled
def match(nodes: Nodes, groups: ArcGroups, g: int, h: int) -> tuple[Array, Array, Array]:
    """The blocks of arcs in the product of graphs g and h, and its v and w.

    A block pairs every arc of a group in g with every arc of the equal group in h.
    """
    v, w, offsets, widths = _states(nodes, g, h)
    first = nodes.owned[g]
    pairs = _common(groups.owned, groups.keys, g, h)
    blocks = np.empty((len(pairs), SOURCE_HEIGHT + 1), np.uint64)
    for at in range(len(pairs)):
        a, b = pairs[at, 0], pairs[at, 1]
        source, target = groups.source_groups[a], groups.target_groups[a]
        blocks[at, G_START], blocks[at, G_STOP] = groups.bounds[a], groups.bounds[a + 1]
        blocks[at, H_START], blocks[at, H_STOP] = groups.bounds[b], groups.bounds[b + 1]
        blocks[at, SOURCE_OFFSET] = offsets[source - first]
        blocks[at, SOURCE_WIDTH] = widths[source - first]
        blocks[at, TARGET_OFFSET] = offsets[target - first]
        blocks[at, TARGET_WIDTH] = widths[target - first]
        blocks[at, SOURCE_HEIGHT] = nodes.bounds[source + 1] - nodes.bounds[source]
    return blocks, v, w


@compiled
def step(arcs: SortedArcs, blocks: Array, factor: float, x: Array, out: Array) -> None:
    """Add `factor` times the product graph's matrix times x to `out`."""
    sources, targets, weights = arcs
    for at in range(len(blocks)):
        g_start, g_stop = blocks[at, G_START], blocks[at, G_STOP]
        h_start, h_stop = blocks[at, H_START], blocks[at, H_STOP]
        out_start, out_width = blocks[at, SOURCE_OFFSET], blocks[at, SOURCE_WIDTH]
        x_start, x_width = blocks[at, TARGET_OFFSET], blocks[at, TARGET_WIDTH]
        height = blocks[at, SOURCE_HEIGHT]
        n_g, n_h = g_stop - g_start, h_stop - h_start
        two_step_cost = np.uint64(ALLOCATION_COST) + n_g * x_width + height * n_h
        if n_g * n_h <= two_step_cost:
            for a in range(g_start, g_stop):
                row, column = out_start + sources[a] * out_width, x_start + targets[a] * x_width
                weight = factor * weights[a]
                for b in range(h_start, h_stop):
                    out[row + sources[b]] += weight * weights[b] * x[column + targets[b]]
            continue
        # With many arcs for each node, it is cheaper to step in one graph at a time.
        half = np.zeros((np.int64(height), np.int64(x_width)))
        for a in range(g_start, g_stop):
            source, column, weight = sources[a], x_start + targets[a] * x_width, factor * weights[a]
            for rank in range(x_width):
                half[source, rank] += weight * x[column + rank]
        for rank in range(height):
            row = out_start + rank * out_width
            for b in range(h_start, h_stop):
                out[row + sources[b]] += weights[b] * half[rank, targets[b]]


@compiled
def sum_series(
    label_index: LabelIndex,
    growth: Array,
    pairs: Array,
    decay: float,
    factorial: bool,
    tol: float,
    max_iter: int,
) -> Array:
    """Σ μ_k vᵀ Wᵏ w for each pair, to a relative error of `tol`; NaN if that takes too long.

    No row of graph g sums to more than ``growth[g]``, which bounds the tail of the series.
    """
    values = np.full(len(pairs), np.nan)
    for pair in range(len(pairs)):
        g, h = pairs[pair, 0], pairs[pair, 1]
        blocks, v, x = match(label_index.nodes, label_index.groups, g, h)
        following, total, negligible = np.empty(len(x)), 0.0, 0.0
        for depth in range(max_iter):
            mass = largest = 0.0
            for state in range(len(x)):
                total += v[state] * x[state]
                mass += v[state]
                largest = max(largest, x[state])
                following[state] = 0.0
            if depth == 0:  # A kernel of zero has no relative error.
                negligible = 1e-30 * mass * largest
            factor = decay / (depth + 1) if factorial else decay
            ratio = factor * growth[g] * growth[h]
            tail = mass * largest * ratio / (1 - ratio) if ratio < 1 or largest == 0 else np.inf
            if not total < np.inf or largest == 0 or tail <= tol * total + negligible:
                values[pair] = total if total < np.inf else np.inf
                break
            step(label_index.arcs, blocks, factor, x, following)
            x, following = following, x
    return values
