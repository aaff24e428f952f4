"""The matrix by which both classifiers smooth over edges."""

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Matrix


def normalize_adjacency(adjacency: Matrix) -> Matrix:
    """D^-1/2 (A + I) D^-1/2, where A is made symmetric by the larger of two weights."""
    matrix = adjacency.maximum(adjacency.T) + sp.eye_array(adjacency.shape[0], format="csr")
    scale = matrix.sum(axis=1) ** -0.5
    matrix.data *= np.repeat(scale, np.diff(matrix.indptr)) * scale[matrix.indices]
    return matrix
