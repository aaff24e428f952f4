"""The features of Graph Voyagers: loads that travel from both ends of a walk and meet."""

from typing import Any, NamedTuple

import numpy as np

from skgraph._compiled import (
    GOLDEN,
    LANES,
    combine,
    compiled,
    draw_uniform,
    load,
    multiply,
    multiply_add,
    scramble,
    splat,
    store,
    stream,
    to_uniform,
)
from skgraph._typing import Array
from skgraph.kernels._common import Batch, log_half_coefficients, refuse_directed


class SharedDraws(NamedTuple):
    """What every graph shares."""

    lengths: Array  # of shape (2, n_components): the left and the right side
    sign_keys: Array  # of shape (3, n_components): both sides, then the anchors
    factors: Array  # for each depth, sqrt(f_k / (1 - p_halt)^k)


def draw_shared(
    n_components: int, p_halt: float, kind: str, decay: float, seed: int
) -> SharedDraws:
    draws = draw_uniform(seed, "halts", 2 * n_components).reshape(-1, 2).T
    log_survival = np.log1p(-p_halt)
    lengths = (np.log1p(-draws) / log_survival).astype(np.int64, order="C")
    depths = np.arange(lengths.max() + 1)
    factors = np.exp((log_half_coefficients(kind, decay, depths) - depths * log_survival) / 2)
    keys = stream(seed, "signs") + np.arange(3 * n_components, dtype=np.uint64)
    return SharedDraws(lengths, keys.reshape(-1, 3).T.copy(), factors)


def voyage_features(
    draws: SharedDraws, sampled: bool, anchor_fraction: float, block_size: int, batch: Batch
) -> tuple[Array, Array]:
    """The features, not yet divided by the root of their number, and the graphs' keys."""
    refuse_directed(batch, "GVoysKernel", "MCRWKernel")
    batch = batch.symmetrized()
    arcs = batch.indptr, batch.targets, batch.weights
    letters, labels = (
        np.unique(keys, return_inverse=True) for keys in (batch.letters, batch.labels)
    )
    letter_offsets = (letters[1] * LANES).astype(np.uint32)
    # In this order the processor predicts the length of each node's loop.
    by_degree = np.diff(batch.indptr).argsort(kind="stable").astype(np.uint32)
    # The margin keeps a product such as 0.29 · 100 from rounding down to 28.
    n_anchors = np.maximum(
        1, (anchor_fraction * np.diff(batch.node_bounds) + 1e-9).astype(np.int64)
    )
    n_components = draws.lengths.shape[1]
    features = np.empty((n_components, batch.n_graphs))
    deposits = np.empty((2, min(block_size, n_components), len(batch.labels)))
    for first in range(0, n_components, block_size):
        block = slice(first, first + block_size)
        for side, loads in enumerate((batch.v, batch.w)):
            lengths, keys = draws.lengths[side, block], draws.sign_keys[side, block]
            shared = loads, lengths, keys, draws.factors, deposits[side]
            if sampled:
                _send_walks(
                    *arcs, batch.labels, batch.edge_labels, batch.node_bounds, batch.keys, *shared
                )
            else:
                _push_loads(
                    *arcs, letters[0], letter_offsets, by_degree, lengths.argsort(), *shared
                )
        anchor_keys = draws.sign_keys[2, block]
        if anchor_fraction < 1:
            _keep_anchors(deposits[0], batch.node_bounds, n_anchors, batch.keys, anchor_keys)
        _meet(*deposits, batch.node_bounds, *labels, anchor_keys, features[block])
    return features.T, batch.keys


@compiled
def _sign(key: Any) -> float:
    return 1.0 - 2.0 * np.int64(scramble(key) >> np.uint64(63))


@compiled
def _push_loads(
    indptr: Array,
    targets: Array,
    weights: Array,
    letters: Array,
    letter_offsets: Array,
    by_degree: Array,
    order: Array,
    loads: Array,
    lengths: Array,
    keys: Array,
    factors: Array,
    deposits: Array,
) -> None:
    """Push the whole load along every edge. Components of like length share vector lanes.

    A node pulls from its neighbours, which is the same in an undirected graph. So the letter
    of its own arc holds the label of the node stepped from.
    """
    size = len(loads) * LANES
    current, following, total = np.empty(size), np.empty(size), np.empty(size)
    signs, depth_factors = np.empty(len(letters) * LANES), np.empty(LANES)
    depth_keys = np.empty(LANES, np.uint64)
    for first in range(0, len(order), LANES):
        members = order[first : first + LANES]
        for depth in range(lengths[members[-1]] + 1):
            for lane in range(LANES):
                member = members[min(lane, len(members) - 1)]
                depth_keys[lane] = combine(keys[member], np.uint64(depth))
                depth_factors[lane] = (
                    _sign(depth_keys[lane]) * factors[depth] * (depth <= lengths[member])
                )
            factor = load(depth_factors, 0)
            if depth == 0:
                for node in range(len(loads)):
                    store(current, node * LANES, splat(loads, loads[node]))
                    store(total, node * LANES, multiply(factor, splat(loads, loads[node])))
                continue
            for letter in range(len(letters)):
                for lane in range(LANES):
                    signs[letter * LANES + lane] = _sign(depth_keys[lane] ^ letters[letter])
            for node in by_degree:
                arrived = splat(loads, 0)
                for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
                    step = multiply(splat(loads, weights[arc]), load(signs, letter_offsets[arc]))
                    arrived = multiply_add(step, load(current, targets[arc] * LANES), arrived)
                store(following, node * LANES, arrived)
                store(total, node * LANES, multiply_add(factor, arrived, load(total, node * LANES)))
            current, following = following, current
        for lane in range(len(members)):
            row, lanes = deposits[members[lane]], total[lane::LANES]
            for node in range(len(loads)):
                row[node] = lanes[node]


@compiled
def _send_walks(
    indptr: Array,
    targets: Array,
    weights: Array,
    labels: Array,
    edge_labels: Array,
    node_bounds: Array,
    graph_keys: Array,
    loads: Array,
    lengths: Array,
    keys: Array,
    factors: Array,
    deposits: Array,
) -> None:
    """Send one walk from each node, uniformly among its arcs, and correct its load."""
    nodes, carried = np.empty(len(loads), np.int64), np.empty(len(loads))
    for component in range(len(lengths)):
        row = deposits[component]
        for depth in range(lengths[component] + 1):
            depth_key = combine(keys[component], np.uint64(depth))
            factor = _sign(depth_key) * factors[depth]
            if depth == 0:
                for node in range(len(loads)):
                    nodes[node], carried[node], row[node] = node, loads[node], factor * loads[node]
                continue
            for graph in range(len(graph_keys)):
                state = combine(graph_keys[graph], depth_key)
                for walk in range(node_bounds[graph], node_bounds[graph + 1]):
                    node = nodes[walk]
                    choices = indptr[node + 1] - indptr[node]
                    if choices and carried[walk]:
                        state += GOLDEN
                        arc = indptr[node] + int(to_uniform(scramble(state)) * choices)
                        sign = _sign(depth_key ^ combine(labels[node], edge_labels[arc]))
                        carried[walk] *= choices * weights[arc] * sign
                        nodes[walk] = targets[arc]
                        row[targets[arc]] += factor * carried[walk]


@compiled
def _keep_anchors(
    deposits: Array, node_bounds: Array, n_anchors: Array, graph_keys: Array, keys: Array
) -> None:
    """Clear all but a uniform sample of each graph's nodes, and scale those up."""
    for component in range(len(keys)):
        for graph in range(len(graph_keys)):
            state, wanted = combine(graph_keys[graph], keys[component]), n_anchors[graph]
            start, stop = node_bounds[graph], node_bounds[graph + 1]
            for node in range(start, stop):
                state += GOLDEN
                chosen = to_uniform(scramble(state)) * (stop - node) < wanted
                wanted -= chosen
                deposits[component, node] *= chosen * (stop - start) / n_anchors[graph]


@compiled
def _meet(
    left: Array,
    right: Array,
    node_bounds: Array,
    labels: Array,
    codes: Array,
    keys: Array,
    out: Array,
) -> None:
    signs = np.empty(len(labels))
    for component in range(len(keys)):
        key = scramble(keys[component])
        for label in range(len(labels)):
            signs[label] = _sign(key ^ labels[label])
        for graph in range(len(node_bounds) - 1):
            total = 0.0
            for node in range(np.uint64(node_bounds[graph]), np.uint64(node_bounds[graph + 1])):
                total += (
                    left[component, node] * right[component, node] * signs[np.uint64(codes[node])]
                )
            out[component, graph] = total
