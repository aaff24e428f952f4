"""Hashes of each graph's content, which seed its draws and find its copies."""

import numpy as np

from skgraph._compiled import combine, compiled
from skgraph._typing import Array
from skgraph.kernels._common._packing import Packed


def hash_contents(packed: Packed) -> Array:
    """A hash of each graph's node order, arcs, weights and labels."""
    arcs = packed.indptr, packed.targets, packed.weights.view(np.uint64), packed.edge_labels
    return _hash_contents(packed.node_bounds, *arcs, packed.labels)


def hash_boundaries(contents: Array, node_bounds: Array, v: Array, w: Array) -> Array:
    """Those hashes, joined with each graph's boundary."""
    return _hash_boundaries(node_bounds, contents, v.view(np.uint64), w.view(np.uint64))


def hash_pairs(keys: Array, values: Array) -> Array:
    """Each key joined with the bits of its value."""
    out = np.empty_like(keys)
    _hash_pairs(keys, values.view(np.uint64), out)
    return out


@compiled
def _hash_pairs(keys: Array, values: Array, out: Array) -> None:
    for at in range(len(out)):
        out[at] = combine(keys[at], values[at])


@compiled
def _hash_contents(
    node_bounds: Array,
    indptr: Array,
    targets: Array,
    weights: Array,
    edge_labels: Array,
    labels: Array,
) -> Array:
    contents = np.empty(len(node_bounds) - 1, np.uint64)
    for graph in range(len(contents)):
        content, first = np.uint64(0), np.uint64(node_bounds[graph])
        for node in range(first, np.uint64(node_bounds[graph + 1])):
            row = labels[node]
            for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + np.uint64(1)])):
                row += combine(combine(targets[arc] - first, weights[arc]), edge_labels[arc])
            content = combine(content, row)
        contents[graph] = content
    return contents


@compiled
def _hash_boundaries(node_bounds: Array, contents: Array, v: Array, w: Array) -> Array:
    keys = np.empty(len(contents), np.uint64)
    for graph in range(len(contents)):
        key = contents[graph]
        for node in range(node_bounds[graph], node_bounds[graph + 1]):
            key = combine(key, combine(v[node], w[node]))
        keys[graph] = key
    return keys
