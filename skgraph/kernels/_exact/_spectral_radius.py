"""Bounds on the spectral radius, which is how fast the number of walks grows."""

import math

import numpy as np

from skgraph._compiled import compiled, interruptible, row_product
from skgraph._typing import Array
from skgraph.kernels._common import Batch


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


@interruptible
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
                image[node] = row_product(indptr, targets, weights, node, scales)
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
