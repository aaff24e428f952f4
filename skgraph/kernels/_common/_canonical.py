"""An order of nodes and arcs in which walks draw alike, however the graph was numbered.

Colour refinement (Weisfeiler-Lehman) splits the nodes into classes until those of one class have
the same arcs into every class. The order within a class is then arbitrary but harmless, since
the same draws read the same words from any of its nodes. A class's colour is its first position,
so a round only splits classes and never reorders them. Walks of k steps therefore need just k
rounds, where a long path would take as many as half its nodes to become stable.
"""

import numpy as np

from skgraph._compiled import GOLDEN, bucket_of, combine, compiled, inlined, scramble
from skgraph._typing import Array
from skgraph.kernels._common._content import hash_pairs
from skgraph.kernels._common._packing import Packed

HIGH_HALF = np.uint64(0xFFFFFFFF00000000)
# A class of more nodes is dealt into buckets before it is sorted.
FEW_NODES = 16


def put_in_order(
    packed: Packed, letters: Array, node_keys: Array, n_rounds: int
) -> tuple[Array, Array]:
    """Sort each node's arcs in place. Return the nodes in order, and a hash of each graph."""
    nodes, colours = np.empty((2, len(node_keys)), np.uint32)
    contents = np.empty(len(packed.node_bounds) - 1, np.uint64)
    arc_keys = hash_pairs(letters, packed.weights)
    graph = packed.node_bounds, packed.indptr, packed.targets, node_keys, arc_keys
    _refine(*graph, n_rounds, nodes, colours)
    _sort_arcs(
        *graph, colours, packed.weights.view(np.uint64), packed.edge_labels, letters, contents
    )
    return nodes, contents


@inlined
def _sort(rows: Array, start: int, stop: int) -> None:
    """Sort some rows (key, item) by key. Shell's method is quick on a few, and never slow."""
    gap = 1
    while 9 * gap < stop - start:
        gap = 3 * gap + 1
    while gap:
        for last in range(start + gap, stop):
            key, item, at = rows[np.uint64(last), 0], rows[np.uint64(last), 1], last
            while at - gap >= start and rows[np.uint64(at - gap), 0] > key:
                rows[np.uint64(at), 0] = rows[np.uint64(at - gap), 0]
                rows[np.uint64(at), 1] = rows[np.uint64(at - gap), 1]
                at -= gap
            rows[np.uint64(at), 0], rows[np.uint64(at), 1] = key, item
        gap //= 3


@compiled
def _sort_hashes(rows: Array, start: int, stop: int, spare: Array, bounds: Array) -> None:
    """The same for many keys that are hashes, and so are equal or else spread evenly."""
    size = stop - start
    bounds[: size + 1] = 0
    for row in range(size):
        spare[row, 0], spare[row, 1] = rows[start + row, 0], rows[start + row, 1]
        bounds[bucket_of(spare[row, 0], size) + np.uint64(1)] += 1
    bounds[0] = start
    for bucket in range(size):
        bounds[bucket + 1] += bounds[bucket]
    for row in range(size):
        own = bucket_of(spare[row, 0], size)
        rows[bounds[own], 0], rows[bounds[own], 1] = spare[row, 0], spare[row, 1]
        bounds[own] += 1
    for bucket in range(size):
        if bounds[bucket] > start + 1:
            _sort(rows, start, bounds[bucket])
        start = bounds[bucket]


@compiled
def _refine(
    node_bounds: Array,
    indptr: Array,
    targets: Array,
    node_keys: Array,
    arc_keys: Array,
    n_rounds: int,
    nodes: Array,
    colours: Array,
) -> None:
    largest = _longest(node_bounds)
    rows = np.empty((largest, 2), np.uint64)  # a node's signature, and the node
    spare, bounds = np.empty((largest, 2), np.uint64), np.empty(largest + 1, np.int64)
    # The ranges of rows of the classes with several nodes, which alone can split.
    classes, parts = np.empty((largest, 2), np.int64), np.empty((largest, 2), np.int64)
    for graph in range(len(node_bounds) - 1):
        first, size = node_bounds[graph], node_bounds[graph + 1] - node_bounds[graph]
        for row in range(size):
            rows[row, 1], colours[first + row] = first + row, 0
        classes[0, 0], classes[0, 1], n_classes = 0, size, 1
        for _ in range(n_rounds):
            for number in range(n_classes):
                for row in range(np.uint64(classes[number, 0]), np.uint64(classes[number, 1])):
                    node = rows[row, 1]
                    signature = node_keys[node]
                    for arc in range(np.uint64(indptr[node]), np.uint64(indptr[1:][node])):
                        signature += scramble(arc_keys[arc] + GOLDEN * colours[targets[arc]])
                    rows[row, 0] = signature
            n_parts, has_split = 0, False
            for number in range(n_classes):
                start, stop = classes[number, 0], classes[number, 1]
                if stop - start > FEW_NODES:
                    _sort_hashes(rows, start, stop, spare, bounds)
                else:
                    _sort(rows, start, stop)
                has_split |= rows[start, 0] != rows[stop - 1, 0]
                for row in range(start, stop):
                    colours[rows[row, 1]] = start
                    if row + 1 == stop or rows[row + 1, 0] != rows[row, 0]:
                        parts[n_parts, 0], parts[n_parts, 1] = start, row + 1
                        n_parts += row > start
                        start = row + 1
            classes, parts, n_classes = parts, classes, n_parts
            if not has_split:
                break
        for row in range(size):
            nodes[first + row] = rows[row, 1]


@compiled
def _sort_arcs(
    node_bounds: Array,
    indptr: Array,
    targets: Array,
    node_keys: Array,
    arc_keys: Array,
    colours: Array,
    weights: Array,
    edge_labels: Array,
    letters: Array,
    contents: Array,
) -> None:
    """By their own key, and then by their target's colour."""
    rows, copies = (
        np.empty((_longest(indptr), 2), np.uint64),
        np.empty((_longest(indptr), 4), np.uint64),
    )
    for graph in range(len(contents)):
        content = np.uint64(0)
        for node in range(node_bounds[graph], node_bounds[graph + 1]):
            first, degree = indptr[node], indptr[node + 1] - indptr[node]
            signature = node_keys[node]
            for row in range(degree):
                arc = np.uint64(first + row)
                colour = np.uint64(colours[targets[arc]])
                signature += scramble(arc_keys[arc] + GOLDEN * colour)
                rows[row, 0], rows[row, 1] = (arc_keys[arc] & HIGH_HALF) | colour, row
                copies[row, 0], copies[row, 1] = targets[arc], weights[arc]
                copies[row, 2], copies[row, 3] = edge_labels[arc], letters[arc]
            _sort(rows, 0, degree)
            for row in range(degree):
                arc, own = np.uint64(first + row), rows[row, 1]
                targets[arc], weights[arc] = copies[own, 0], copies[own, 1]
                edge_labels[arc], letters[arc] = copies[own, 2], copies[own, 3]
            content += combine(signature, colours[node])
        contents[graph] = content


@compiled
def _longest(bounds: Array) -> int:
    longest = 0
    for item in range(len(bounds) - 1):
        longest = max(longest, bounds[item + 1] - bounds[item])
    return longest
