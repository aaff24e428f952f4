"""The weights v of a walk's first node and w of its last."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import ndtri

from skgraph._compiled import stream, uniforms
from skgraph._typing import Array
from skgraph.graph import Graph

BOUNDARIES = ("uniform", "degree", "random", "normal", "ones")
RANDOM_BOUNDARIES = ("random", "normal")


def named_boundary(
    name: str, node_bounds: Array, degrees: Array, contents: Array, seed: int
) -> tuple[Array, Array]:
    """v and w for the nodes of several graphs; random ones are keyed by each graph's content."""
    starts, sizes = node_bounds[:-1], np.diff(node_bounds)

    def normalized(weights: Array) -> Array:
        return weights / np.repeat(np.add.reduceat(weights, starts), sizes)

    if name in RANDOM_BOUNDARIES:
        positions = np.arange(len(degrees)) - np.repeat(starts, sizes)
        keys = np.repeat(contents, sizes) + positions.astype(np.uint64)
        v, w = (1 - uniforms(keys, stream(seed, side)) for side in ("v", "w"))
        if name == "normal":  # the absolute value of a normal draw
            v, w = np.abs(ndtri(v / 2)), np.abs(ndtri(w / 2))
        return normalized(v), normalized(w)
    if name == "degree":
        edgeless = np.repeat(np.add.reduceat(degrees, starts) == 0, sizes)
        weights = normalized(degrees + edgeless)
    else:
        weights = np.repeat(1 / sizes, sizes) if name == "uniform" else np.ones(len(degrees))
    return weights, weights


def custom_boundary(
    function: Callable[[Graph], Any], graphs: Sequence[Graph], first: int
) -> tuple[Array, Array]:
    pairs = []
    for index, graph in enumerate(graphs, first):
        result = function(graph)
        try:
            pair = np.array(result, dtype=np.float64)
        except (TypeError, ValueError):
            pair = np.empty(0)
        if pair.shape != (2, graph.n_nodes) or not (np.isfinite(pair) & (pair >= 0)).all():
            raise ValueError(
                f"Graph {index}: boundary must return (v, w), each with one finite, "
                f"nonnegative number for each of its {graph.n_nodes} nodes."
            )
        pairs.append(pair)
    v, w = np.concatenate(pairs, axis=1)
    return v, w
