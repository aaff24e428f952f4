"""The sampling noise of a Gram matrix, from the draws that its features already hold."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array, Matrix
from skgraph.kernels._common._gram import inner_products

# The noise is measured between this many graphs, from this many groups of shared draws.
N_GRAPHS, N_GROUPS = 32, 8


class Noise(NamedTuple):
    error: float  # the root mean square of the standard errors between different graphs
    spread: float  # the standard deviation of the entries
    smallest: float  # the least entry


def choose_graphs(keys: Array) -> Array:
    """Some distinct graphs. Keys are hashes, so the least are a random sample in any order."""
    return np.unique(keys, return_index=True)[1][:N_GRAPHS]


def replica_errors(features: sp.csr_array, deviations: Array) -> tuple[Array, Array]:
    """The Gram, and one draw of its error. Half the replicas' difference errs as their mean."""
    parts = features.data * deviations, features.indices, features.indptr
    both = sp.vstack([features, sp.csr_array(parts, features.shape)], format="csr")
    gram, error = np.split(inner_products(both, features, 1), 2)
    return gram, (error + error.T)[None]


def column_errors(features: Matrix, is_drawn: Array) -> tuple[Array, Array]:
    """The Gram, and errors whose squares add up to its variance, if columns are independent."""
    drawn = np.flatnonzero(is_drawn)
    groups = [features[:, drawn[first::N_GROUPS]] for first in range(N_GROUPS)]
    parts = np.array([inner_products(group, group, 1) for group in groups])
    errors = (parts - parts.mean(axis=0)) * np.sqrt(N_GROUPS / (N_GROUPS - 1))
    return inner_products(features, features, 1), errors


def measure_noise(gram: Array, errors: Array, unbiased_diagonal: Array, normalize: bool) -> Noise:
    """The diagonal counts toward the spread, or a few graphs would often have none by chance."""
    if len(gram) < 2:
        return Noise(0.0, 0.0, 1.0)
    norms = np.sqrt(gram.diagonal()) if normalize else np.full(len(gram), np.sqrt(gram.max()) or 1)
    scale = np.outer(norms, norms)
    entries, errors = gram / scale, errors / scale
    if normalize:  # An error that the norms share cancels.
        own = errors.diagonal(axis1=1, axis2=2)
        errors = errors - entries * (own[:, :, None] + own[:, None]) / 2
    np.fill_diagonal(entries, unbiased_diagonal / scale.diagonal())
    variance = np.square(errors).sum(axis=0)[~np.eye(len(gram), dtype=bool)].mean()
    unit = 1.0 if normalize else gram.max()
    return Noise(float(unit * np.sqrt(variance)), float(unit * entries.std()), float(entries.min()))
