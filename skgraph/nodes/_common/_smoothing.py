"""The matrices that mix a node with its neighbours, and the parts that some rows need."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array
from skgraph.graph import Graph, remember


def normalize_adjacency(graph: Graph) -> sp.csr_array:
    """Â = D^-1/2 (A + I) D^-1/2, where A is made symmetric by the larger of two weights."""
    matrix = orient(graph.adjacency, "undirected") + sp.eye_array(graph.n_nodes, format="csr")
    scale = matrix.sum(axis=1) ** -0.5
    matrix.data *= np.repeat(scale, np.diff(matrix.indptr)) * scale[matrix.indices]
    return matrix


def smoother_of(graph: Graph) -> sp.csr_array:
    return remember(graph, normalize_adjacency)


def orient(adjacency: sp.csr_array, direction: str) -> sp.csr_array:
    """Row i holds the neighbours of node i: its "out", "in" or "undirected" ones."""
    if direction == "out":
        return adjacency
    return sp.csr_array(adjacency.T if direction == "in" else adjacency.maximum(adjacency.T))


def without_loops(adjacency: sp.csr_array) -> sp.csr_array:
    loops = adjacency.diagonal()
    return sp.csr_array(adjacency - sp.diags_array(loops)) if loops.any() else adjacency


def neighbours_of(graph: Graph, direction: str) -> sp.csr_array:
    """The weights to each node's neighbours, of which it is never one itself."""
    return without_loops(orient(graph.adjacency, direction))


def reach(matrices: Sequence[sp.csr_array], rows: Array) -> Array:
    """Those rows and their neighbours in any of the matrices, in order."""
    n_nodes = matrices[0].shape[0]
    if is_everything(rows, n_nodes):
        return rows
    nodes = np.concatenate([rows, *(matrix[rows].indices for matrix in matrices)])
    if _are_few(nodes, n_nodes):
        return np.unique(nodes)
    reached = np.zeros(n_nodes, dtype=bool)
    reached[nodes] = True
    return np.flatnonzero(reached)


def reach_in_steps(matrices: Sequence[sp.csr_array], rows: Array, n_steps: int) -> list[Array]:
    """The nodes within n_steps of the rows, then within one step fewer, down to the rows."""
    sets = [rows]
    for _ in range(n_steps):
        is_closed = len(sets) > 2 and len(sets[-1]) == len(sets[-2])
        sets.append(sets[-1] if is_closed else reach(matrices, sets[-1]))
    return sets[::-1]


def submatrix(matrix: sp.csr_array, rows: Array, columns: Array) -> sp.csr_array:
    """Those rows, over sorted `columns` that include all of their entries."""
    part = matrix if is_everything(rows, matrix.shape[0]) else matrix[rows]
    if len(columns) == matrix.shape[1]:
        return part
    if _are_few(part.indices, matrix.shape[1]):
        indices = columns.searchsorted(part.indices).astype(part.indices.dtype)
    else:
        places = np.empty(matrix.shape[1], part.indices.dtype)
        places[columns] = np.arange(len(columns))
        indices = places[part.indices]
    return sp.csr_array((part.data, indices, part.indptr), (len(rows), len(columns)))


def restrict_hops(
    matrix: sp.csr_array, rows: Array, n_hops: int
) -> tuple[list[sp.csr_array], Array]:
    """Matrices whose product, first one first, maps the reached nodes to `rows` of a power."""
    sets = reach_in_steps([matrix], rows, n_hops)
    return [submatrix(matrix, sets[hop + 1], sets[hop]) for hop in range(n_hops)], sets[0]


def is_everything(rows: Array, n_nodes: int) -> bool:
    return len(rows) == n_nodes and bool((np.diff(rows) == 1).all())


def _are_few(nodes: Array, n_nodes: int) -> bool:
    """Whether sorting them takes less time than one pass over all nodes."""
    return 64 * len(nodes) < n_nodes
