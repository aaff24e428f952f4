"""Without labels, the kernel is an inner product of each graph's walk totals by length."""

import math

import numpy as np

from skgraph._compiled import compiled, row_product
from skgraph._typing import Array
from skgraph.kernels._common import Batch


def walk_features(
    batch: Batch, growth: Array, decay: float, factorial: bool, tol: float, max_iter: int
) -> Array:
    """Rows sqrt(μ_k) vᵀ Aᵏ w, whose omitted tail has a norm below `tol` times theirs.

    A row that needs more than `max_iter` terms starts with NaN.
    """
    arrays = batch.node_bounds, batch.indptr, batch.targets, batch.weights, batch.v
    width = min(256, max_iter)
    while True:
        features = np.zeros((batch.n_graphs, width))
        _fill_features(*arrays, batch.w.copy(), growth, decay, factorial, tol, features)
        if width == max_iter or not np.isnan(features[:, 0]).any():
            return features[:, : np.flatnonzero(features.any(axis=0)).max(initial=0) + 1]
        width = min(8 * width, max_iter)


@compiled
def _fill_features(
    node_bounds: Array,
    indptr: Array,
    targets: Array,
    weights: Array,
    v: Array,
    x: Array,
    growth: Array,
    decay: float,
    factorial: bool,
    tol: float,
    features: Array,
) -> None:
    image = np.empty(len(x))
    for graph in range(len(growth)):
        start, stop = node_bounds[graph], node_bounds[graph + 1]
        total = negligible = 0.0
        for depth in range(features.shape[1]):
            term = mass = largest = 0.0
            for node in range(start, stop):
                term += v[node] * x[node]
                mass += v[node]
                largest = max(largest, x[node])
                image[node] = row_product(indptr, targets, weights, node, x)
            features[graph, depth] = term if term < np.inf else np.inf
            total += term * term
            if depth == 0:  # A kernel of zero has no relative error.
                negligible = (1e-30 * mass * largest) ** 2
            factor = decay / (depth + 1) if factorial else decay
            ratio = factor * growth[graph] ** 2
            tail = (mass * largest) ** 2 * ratio / (1 - ratio) if ratio < 1 else np.inf
            if not total < np.inf or largest == 0 or tail <= tol**2 * total + negligible:
                break
            root = math.sqrt(factor)
            for node in range(start, stop):
                x[node] = root * image[node]
        else:
            features[graph, 0] = np.nan
