"""The smoothing matrix, and the part of its powers that some rows need."""

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array


def normalize_adjacency(adjacency: sp.csr_array) -> sp.csr_array:
    """D^-1/2 (A + I) D^-1/2, where A is made symmetric by the larger of two weights."""
    matrix = adjacency.maximum(adjacency.T) + sp.eye_array(adjacency.shape[0], format="csr")
    scale = matrix.sum(axis=1) ** -0.5
    matrix.data *= np.repeat(scale, np.diff(matrix.indptr)) * scale[matrix.indices]
    return matrix


def restrict_hops(
    smoother: sp.csr_array, rows: Array, n_hops: int
) -> tuple[list[sp.csr_array], Array]:
    """Matrices whose product, first one first, maps the reached nodes to `rows` of Â^k."""
    hops = []
    for _ in range(n_hops):
        hop = smoother[rows]
        reached = np.zeros(smoother.shape[0], dtype=bool)
        reached[hop.indices] = True
        rows = np.flatnonzero(reached)
        columns = (np.cumsum(reached, dtype=hop.indices.dtype) - 1)[hop.indices]
        hops.append(sp.csr_array((hop.data, columns, hop.indptr), (hop.shape[0], len(rows))))
    return hops[::-1], rows
