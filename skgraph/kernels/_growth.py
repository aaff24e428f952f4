"""Bounds on how fast the number of walks grows, and the walk features that they truncate."""

import math

import numpy as np

from skgraph._compiled import compiled
from skgraph._typing import Array
from skgraph.kernels._batch import Batch


def bound_growth(batch: Batch, decay: float, factorial: bool) -> tuple[Array, Array]:
    """Scales z for all nodes and, for each graph, an r with A z ≤ r z. Refuse a divergent λ."""
    enough = decay**-0.5 if decay and not factorial else math.inf
    scales, growth = _power_iteration(
        batch.node_bounds, batch.indptr, batch.targets, batch.weights, enough
    )
    if growth.max() >= enough:
        largest = growth.max() ** -2 * (1 - 5e-6)  # so that rounding to six digits stays below
        raise ValueError(
            f"With decay={decay}, the series over walks diverges: graph {growth.argmax()} has "
            f"the spectral radius {growth.max():.6g}. The largest decay allowed is {largest:.6g}. "
            "Lower it, or use kind='exp' or transition='normalized'."
        )
    return scales, growth


@compiled
def _multiply(indptr: Array, targets: Array, weights: Array, node: int, x: Array) -> float:
    total = 0.0
    for arc in range(np.uint64(indptr[node]), np.uint64(indptr[node + 1])):
        total += weights[arc] * x[targets[arc]]
    return total


@compiled
def _power_iteration(
    node_bounds: Array, indptr: Array, targets: Array, weights: Array, enough: float
) -> tuple[Array, Array]:
    """Any positive z bounds the spectral radius by max(Az / z); iterating tightens the bound."""
    scales, image = np.full(node_bounds[-1], 1.0), np.empty(node_bounds[-1])
    growth = np.empty(len(node_bounds) - 1)
    for graph in range(len(growth)):
        start, stop, earlier = node_bounds[graph], node_bounds[graph + 1], np.inf
        for iteration in range(1, 6401):
            bound = 0.0
            for node in range(start, stop):
                image[node] = _multiply(indptr, targets, weights, node, scales)
                bound = max(bound, image[node] / scales[node])
            growth[graph] = bound
            if bound == 0 or (iteration >= 8 and bound < enough):
                break
            if iteration % 64 == 0:
                if iteration == 6400 or bound >= earlier * (1 - 1e-9):
                    break
                earlier = bound
            # Keeping half of z stops a bipartite graph from oscillating.
            for node in range(start, stop):
                scales[node] = max((scales[node] + image[node] / bound) / 2, 1e-12)
    return scales, growth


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
                image[node] = _multiply(indptr, targets, weights, node, x)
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
