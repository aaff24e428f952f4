"""The one preparation of graphs, labels and boundaries that every kernel reads."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from skgraph._compiled import compiled
from skgraph._compiled.random import combine
from skgraph._typing import Array
from skgraph.graph import Graph
from skgraph.kernels._boundaries import custom_boundary, named_boundary


class Recipe(NamedTuple):
    """How to read a graph."""

    node_labels: bool
    edge_labels: bool
    wl_iterations: int
    degree_label: bool
    absorbing: bool  # whether a node without outgoing edges gets a self-loop
    boundary: Any
    seed: int
    independent: bool = False  # whether graphs of equal content get different draws


class Batch(NamedTuple):
    """Several graphs as one, in compressed rows. Labels are 64-bit hashes."""

    node_bounds: Array  # graph g has the nodes from node_bounds[g] to node_bounds[g + 1]
    indptr: Array
    targets: Array
    weights: Array
    edge_labels: Array
    letters: Array  # what a walk reads along an arc: its label and its target's
    labels: Array
    degrees: Array  # weighted, and before any absorbing self-loop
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
        """The entries of P = D⁻¹A."""
        return self.weights / np.repeat(unit_for_zero(self.degrees), np.diff(self.indptr))

    def rescaled(self, scales: Array) -> "Batch":
        """Z⁻¹AZ, Zv and Z⁻¹w, which give every walk the same weight."""
        weights = self.weights * (scales[self.targets] / scales[self.sources])
        return self._replace(weights=weights, v=self.v * scales, w=self.w / scales)

    def symmetrized(self) -> "Batch":
        """S = D^-1/2 A D^-1/2, with the boundaries that make it stand for P."""
        scales = unit_for_zero(self.degrees) ** -0.5
        return self._replace(weights=self.transitions()).rescaled(scales)


def expand(bounds: Array) -> Array:
    """The range that each position falls in."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def unit_for_zero(degrees: Array) -> Array:
    return np.where(degrees > 0, degrees, 1)


def prepare(graphs: Sequence[Graph], recipe: Recipe, first: int = 0) -> Batch:
    arcs = [graph._arcs for graph in graphs]
    node_bounds = np.cumsum([0] + [len(part.indptr) - 1 for part in arcs])
    labels = np.concatenate([graph._node_labels.keys for graph in graphs])
    edge_labels = np.concatenate([part.labels.keys for part in arcs])
    if not recipe.node_labels:
        labels.fill(0)
    if not recipe.edge_labels:
        edge_labels.fill(0)
    parts = (np.concatenate([part[field] for part in arcs]) for field in range(3))
    # numpy asks for huge pages and numba does not, so the large arrays are made out here.
    room = len(edge_labels) + len(labels) * recipe.absorbing
    out = tuple(np.empty(room, dtype) for dtype in (np.uint32, np.float64, np.uint64))
    indptr, degrees = _join(node_bounds, *parts, edge_labels, recipe.absorbing, out)
    targets, weights, edge_labels = (array[: indptr[-1]] for array in out)
    contents = _contents(node_bounds, indptr, targets, weights.view(np.uint64), edge_labels, labels)
    if callable(recipe.boundary):
        v, w = custom_boundary(recipe.boundary, graphs, first)
    else:
        v, w = named_boundary(recipe.boundary, node_bounds, degrees, contents, recipe.seed)
    contents += np.uint64(recipe.seed)
    if recipe.independent:
        contents += np.arange(first, first + len(graphs), dtype=np.uint64)
    keys = _keys(node_bounds, contents, v.view(np.uint64), w.view(np.uint64))
    for is_degree in [False] * recipe.wl_iterations + [True] * recipe.degree_label:
        labels = _refine(indptr, targets, labels, is_degree, np.empty_like(labels))
    letters = _letters(targets, edge_labels, labels, np.empty_like(edge_labels))
    return Batch(
        node_bounds,
        indptr,
        targets,
        weights,
        edge_labels,
        letters,
        labels,
        degrees,
        v,
        w,
        keys,
        first,
    )


def refuse_directed(batch: Batch, user: str, instead: str) -> None:
    node = _unmatched_node(batch.indptr, batch.targets, batch.weights, batch.edge_labels)
    if node >= 0:
        index = batch.first + batch.node_bounds.searchsorted(node, side="right") - 1
        raise ValueError(
            f"Graph {index} is directed: some edge has no reverse of equal weight and label. "
            f"{user} takes undirected graphs only. Make it symmetric, or use {instead}."
        )


@compiled
def _join(
    node_bounds: Array,
    indptrs: Array,
    targets: Array,
    weights: Array,
    labels: Array,
    absorb: bool,
    out: tuple[Array, ...],
) -> tuple[Array, Array]:
    """Number the nodes of all graphs through, and merge parallel arcs whose labels are equal."""
    n_nodes = node_bounds[-1]
    indptr, degrees = np.empty(n_nodes + 1, np.int64), np.empty(n_nodes, np.float64)
    new_targets, new_weights, new_labels = out
    arc = count = indptr[0] = 0
    for graph in range(len(node_bounds) - 1):
        for node in range(node_bounds[graph], node_bounds[graph + 1]):
            start = arc
            for _ in range(indptrs[node + graph + 1] - indptrs[node + graph]):
                if (
                    arc > start
                    and targets[arc] == targets[arc - 1]
                    and labels[arc] == labels[arc - 1]
                ):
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
    return indptr, degrees


@compiled
def _contents(
    node_bounds: Array,
    indptr: Array,
    targets: Array,
    weights: Array,
    edge_labels: Array,
    labels: Array,
) -> Array:
    """A hash of each graph's node order, arcs, weights and labels."""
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
def _keys(node_bounds: Array, contents: Array, v: Array, w: Array) -> Array:
    keys = np.empty(len(contents), np.uint64)
    for graph in range(len(contents)):
        key = contents[graph]
        for node in range(node_bounds[graph], node_bounds[graph + 1]):
            key = combine(key, combine(v[node], w[node]))
        keys[graph] = key
    return keys


@compiled
def _refine(indptr: Array, targets: Array, labels: Array, is_degree: bool, out: Array) -> Array:
    """Join to each label the multiset of its out-neighbours' labels, or only their number."""
    one = np.uint64(1)
    for node in range(len(labels)):
        # A sum of hashes stands for a multiset; parallel arcs lead to one neighbour.
        neighbours, previous = np.uint64(0), np.int64(-1)
        for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
            if targets[arc] != previous:
                neighbours += one if is_degree else combine(labels[targets[arc]], one)
            previous = np.int64(targets[arc])
        out[node] = combine(labels[node], neighbours)
    return out


@compiled
def _letters(targets: Array, edge_labels: Array, labels: Array, out: Array) -> Array:
    for arc in range(len(targets)):
        out[arc] = combine(labels[targets[arc]], edge_labels[arc])
    return out


@compiled
def _unmatched_node(indptr: Array, targets: Array, weights: Array, labels: Array) -> int:
    """A node with an arc whose reverse is missing or differs, or -1."""
    # Arcs are sorted, so the arcs into a node arrive in the order of its own.
    cursors = indptr.copy()
    for node in range(len(indptr) - 1):
        for arc in range(indptr[node], indptr[node + 1]):
            back = cursors[targets[arc]]
            if back == indptr[targets[arc] + 1] or targets[back] != node:
                return node
            if weights[back] != weights[arc] or labels[back] != labels[arc]:
                return node
            cursors[targets[arc]] += 1
    return -1
