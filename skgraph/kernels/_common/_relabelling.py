"""Joining a node's label with its degree, or with its neighbours' labels (Weisfeiler-Lehman)."""

import numpy as np

from skgraph._compiled import combine, compiled
from skgraph._typing import Array
from skgraph.kernels._common._packing import Packed, expand


def join_neighbours(packed: Packed, labels: Array) -> Array:
    """Join to each label the multiset of its out-neighbours' labels."""
    out = np.empty_like(labels)
    _refine(packed.indptr, packed.targets, labels, False, out)
    return out


def join_degree(packed: Packed, labels: Array) -> Array:
    """Join to each label its node's number of out-neighbours."""
    out = np.empty_like(labels)
    _refine(packed.indptr, packed.targets, labels, True, out)
    return out


def arc_letters(packed: Packed, labels: Array) -> Array:
    """Each arc's letter, which is what a walk reads along it: its label and its target's."""
    out = np.empty_like(packed.edge_labels)
    _letters(packed.targets, packed.edge_labels, labels, out)
    return out


@compiled
def _refine(indptr: Array, targets: Array, labels: Array, is_degree: bool, out: Array) -> None:
    one = np.uint64(1)
    for node in range(len(labels)):
        # A sum of hashes stands for a multiset; parallel arcs lead to one neighbour.
        neighbours, previous = np.uint64(0), np.int64(-1)
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            if targets[arc] != previous:
                neighbours += one if is_degree else combine(labels[targets[arc]], one)
            previous = np.int64(targets[arc])
        out[node] = combine(labels[node], neighbours)


@compiled
def _letters(targets: Array, edge_labels: Array, labels: Array, out: Array) -> None:
    for arc in range(len(targets)):
        out[arc] = combine(labels[targets[arc]], edge_labels[arc])


def count_neighbours(packed: Packed) -> Array:
    """Each node's number of out-neighbours; parallel arcs lead to one."""
    sources = expand(packed.indptr)
    is_new = np.ones(len(sources), dtype=bool)
    is_new[1:] = (np.diff(sources) != 0) | (np.diff(packed.targets) != 0)
    return np.bincount(sources[is_new], minlength=len(packed.labels))


def join_letters(packed: Packed, labels: Array) -> Array:
    """Join to each label the multiset of its outgoing arcs' letters."""
    out = np.empty_like(labels)
    _join_letters(packed.indptr, arc_letters(packed, labels), labels, out)
    return out


@compiled
def _join_letters(indptr: Array, letters: Array, labels: Array, out: Array) -> None:
    for node in range(len(labels)):
        multiset = np.uint64(0)
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            multiset += letters[arc]
        out[node] = combine(labels[node], multiset)
