"""Packing many graphs into the arrays of one, so that a compiled loop runs over them all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skgraph._compiled import compiled
from skgraph._typing import Array
from skgraph.graph import Graph, arcs_of, node_labels_of


class Packed(NamedTuple):
    """The disjoint union of some graphs, in compressed rows. Labels are 64-bit hashes."""

    node_bounds: Array  # graph g has the nodes from node_bounds[g] to node_bounds[g + 1]
    indptr: Array
    targets: Array
    weights: Array
    edge_labels: Array
    labels: Array
    degrees: Array  # weighted, and before any absorbing self-loop


def expand(bounds: Array) -> Array:
    """The range that each position falls in."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def unit_for_zero(degrees: Array) -> Array:
    return np.where(degrees > 0, degrees, 1)


def transition_chances(indptr: Array, weights: Array, degrees: Array) -> Array:
    """The entries of P = D⁻¹A."""
    return weights / np.repeat(unit_for_zero(degrees), np.diff(indptr))


def pack(
    graphs: Sequence[Graph], node_labels: bool, edge_labels: bool, absorbing: bool = False
) -> Packed:
    """Labels that are not read become 0. `absorbing` gives each dead end a self-loop."""
    arcs = [arcs_of(graph) for graph in graphs]
    node_bounds = np.cumsum([0] + [part.n_nodes for part in arcs])
    indptrs = np.concatenate([part.indptr for part in arcs])
    targets = np.concatenate([part.targets for part in arcs])
    weights = np.concatenate([part.weights for part in arcs])
    arc_keys = np.concatenate([part.labels.keys for part in arcs])
    node_keys = np.concatenate([node_labels_of(graph).keys for graph in graphs])
    if not node_labels:
        node_keys.fill(0)
    if not edge_labels:
        arc_keys.fill(0)

    # numpy asks for huge pages and numba does not, so the large arrays are made out here.
    capacity = len(targets) + len(node_keys) * absorbing
    out = tuple(np.empty(capacity, dtype) for dtype in (np.uint32, np.float64, np.uint64))
    indptr, degrees = np.zeros(len(node_keys) + 1, np.int64), np.empty(len(node_keys))
    _join(node_bounds, indptrs, targets, weights, arc_keys, absorbing, out, indptr, degrees)
    targets, weights, arc_keys = (array[: indptr[-1]] for array in out)
    return Packed(node_bounds, indptr, targets, weights, arc_keys, node_keys, degrees)


@compiled
def _join(
    node_bounds: Array,
    indptrs: Array,
    targets: Array,
    weights: Array,
    labels: Array,
    absorb: bool,
    out: tuple[Array, ...],
    indptr: Array,
    degrees: Array,
) -> None:
    """Number the nodes of all graphs through, and merge parallel arcs whose labels are equal."""
    new_targets, new_weights, new_labels = out
    arc = count = 0
    for graph in range(len(node_bounds) - 1):
        for node in range(node_bounds[graph], node_bounds[graph + 1]):
            start = arc
            # Each graph's indptr has one entry more than it has nodes.
            for _ in range(indptrs[node + graph + 1] - indptrs[node + graph]):
                is_parallel = arc > start and targets[arc] == targets[arc - 1]
                if is_parallel and labels[arc] == labels[arc - 1]:
                    new_weights[count - 1] += weights[arc]
                else:
                    new_targets[count] = node_bounds[graph] + targets[arc]
                    new_weights[count], new_labels[count] = weights[arc], labels[arc]
                    count += 1
                arc += 1
            degree = 0.0
            for merged in range(indptr[node], count):
                degree += new_weights[merged]
            if absorb and arc == start:
                new_targets[count], new_weights[count], new_labels[count] = node, 1.0, 0
                count += 1
            indptr[node + 1], degrees[node] = count, degree
