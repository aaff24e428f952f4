"""The one preparation of graphs, labels and boundaries that every random-walk kernel reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from skgraph._typing import Array
from skgraph.graph import Graph
from skgraph.kernels._common._boundaries import custom_boundary, named_boundary
from skgraph.kernels._common._content import hash_boundaries, hash_contents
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
    """Pack the graphs, then give them their boundaries, their keys and their final labels."""
    packed = pack(
        graphs, preprocessing.node_labels, preprocessing.edge_labels, preprocessing.absorbing
    )
    contents = hash_contents(packed)

    boundary, seed = preprocessing.boundary, preprocessing.seed
    if callable(boundary):
        v, w = custom_boundary(boundary, graphs, first)
    else:
        v, w = named_boundary(boundary, packed.node_bounds, packed.degrees, contents, seed)

    contents += np.uint64(seed)
    if preprocessing.independent:
        contents += np.arange(first, first + len(graphs), dtype=np.uint64)
    keys = hash_boundaries(contents, packed.node_bounds, v, w)

    labels = packed.labels
    for _ in range(preprocessing.wl_iterations):
        labels = join_neighbours(packed, labels)
    if preprocessing.degree_label:
        labels = join_degree(packed, labels)
    letters = arc_letters(packed, labels)
    return Batch(*packed._replace(labels=labels), letters, v, w, keys, first)
