"""The one preparation of graphs, labels and boundaries that every random-walk kernel reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from skgraph._typing import Array
from skgraph.graph import Graph
from skgraph.kernels._common._boundaries import RANDOM_BOUNDARIES, custom_boundary, named_boundary
from skgraph.kernels._common._canonical import put_in_order
from skgraph.kernels._common._content import hash_boundaries, hash_contents, hash_pairs
from skgraph.kernels._common._packing import expand, pack, transition_chances, unit_for_zero
from skgraph.kernels._common._relabelling import arc_letters, join_degree, join_neighbours


class Preprocessing(NamedTuple):
    """The parameters that decide a graph's labels, boundary and draws."""

    node_labels: bool
    edge_labels: bool
    wl_iterations: int
    degree_label: bool
    absorbing: bool  # whether a node without outgoing edges gets a self-loop
    boundary: Any
    seed: int
    independent: bool = False  # whether graphs of equal content get different draws
    # Walks of up to this many steps draw alike under any numbering. None keeps the given order.
    canonical_steps: int | None = None


class Batch(NamedTuple):
    """The fields of `Packed`, and what random walks need beside them."""

    node_bounds: Array
    indptr: Array
    targets: Array
    weights: Array
    edge_labels: Array
    labels: Array
    degrees: Array
    letters: Array  # see arc_letters
    v: Array
    w: Array
    order: Array  # the nodes, as a sampler lines them up to draw its starts
    keys: Array  # one for each graph, from the seed and all of its content that is in use
    first: int  # the position of the first graph in the user's sequence

    @property
    def n_graphs(self) -> int:
        return len(self.keys)

    @property
    def sources(self) -> Array:
        return expand(self.indptr)

    def transitions(self) -> Array:
        return transition_chances(self.indptr, self.weights, self.degrees)

    def rescaled(self, scales: Array) -> "Batch":
        """Z⁻¹AZ, Zv and Z⁻¹w, which give every walk the same weight."""
        weights = self.weights * (scales[self.targets] / scales[self.sources])
        return self._replace(weights=weights, v=self.v * scales, w=self.w / scales)

    def symmetrized(self) -> "Batch":
        """S = D^-1/2 A D^-1/2, with the boundaries that make it stand for P."""
        scales = unit_for_zero(self.degrees) ** -0.5
        return self._replace(weights=self.transitions()).rescaled(scales)


def prepare(graphs: Sequence[Graph], preprocessing: Preprocessing, first: int = 0) -> Batch:
    """Pack the graphs, then give them their final labels, their boundaries and their keys."""
    packed = pack(
        graphs, preprocessing.node_labels, preprocessing.edge_labels, preprocessing.absorbing
    )
    labels = packed.labels
    for _ in range(preprocessing.wl_iterations):
        labels = join_neighbours(packed, labels)
    if preprocessing.degree_label:
        labels = join_degree(packed, labels)
    letters = arc_letters(packed, labels)

    boundary, seed = preprocessing.boundary, preprocessing.seed
    if callable(boundary):
        v, w = custom_boundary(boundary, graphs, first)
    else:
        contents = hash_contents(packed) if boundary in RANDOM_BOUNDARIES else np.empty(0)
        v, w = named_boundary(boundary, packed.node_bounds, packed.degrees, contents, seed)

    salts = np.full(len(graphs), seed, np.uint64)
    if preprocessing.independent:
        salts += np.arange(first, first + len(graphs), dtype=np.uint64)
    if preprocessing.canonical_steps is None:
        order = np.arange(len(labels))
        keys = hash_boundaries(hash_contents(packed) + salts, packed.node_bounds, v, w)
    else:
        # Any other boundary follows from the arcs, and only its rounding from their order.
        is_given = callable(boundary) or boundary in RANDOM_BOUNDARIES
        node_keys = hash_pairs(hash_pairs(labels, v), w) if is_given else labels
        order, contents = put_in_order(
            packed, letters, node_keys, preprocessing.canonical_steps + 1
        )
        keys = hash_pairs(contents, salts)
    return Batch(*packed._replace(labels=labels), letters, v, w, order, keys, first)
