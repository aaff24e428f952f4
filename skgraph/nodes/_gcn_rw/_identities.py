"""The views of a graph without features: random vectors, keyed by node id and smoothed."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import ndtri

from skgraph._compiled import GOLDEN, stream, uniforms
from skgraph._typing import Array
from skgraph.graph import Graph, arcs_of, id_keys, remember
from skgraph.nodes._common import NumpyDevice, reach_in_steps, smoother_of, submatrix

IDENTITY_HOPS = (2, 4, 8, 16, 32)
# The edges that a model remembers, to recognise its graph.
N_LANDMARKS = 32


def _keys(graph: Graph) -> Array:
    return id_keys(graph.node_ids)


def draw_identities(keys: Array, n_hidden: int, seed: int, dtype: Any) -> Array:
    """E: a row of normal draws for each key."""
    draws, salt = np.empty((len(keys), n_hidden), dtype), stream(seed, "identities")
    units = np.arange(n_hidden, dtype=np.uint64) * GOLDEN
    for first in range(0, len(keys), 1024):
        block = draws[first : first + 1024]
        chances = uniforms((keys[first : first + 1024, None] + units).ravel(), salt)
        block[:] = ndtri(chances + 2.0**-54).reshape(block.shape)
    return draws


def smoothed_identities(
    graph: Graph,
    rows: Array,
    n_hops: int,
    n_hidden: int,
    seed: int,
    dtype: Any,
    device: NumpyDevice,
) -> Iterator[tuple[int, Any]]:
    """Yield k and the sorted `rows` of Â^k E, at length 1, for IDENTITY_HOPS up to `n_hops`."""
    smoother = smoother_of(graph)
    sets = reach_in_steps([smoother], rows, n_hops)
    dense = device.put(draw_identities(remember(graph, _keys)[sets[0]], n_hidden, seed, dtype))
    for k in range(1, n_hops + 1):
        hop = submatrix(smoother, sets[k], sets[k - 1])
        dense = device.multiply(*device.put_sparse(hop, dtype), dense)
        if k in IDENTITY_HOPS:
            view = dense[device.put(sets[k].searchsorted(rows))]
            view /= device.xp.sqrt(device.xp.einsum("ij,ij->i", view, view))[:, None]
            yield k, view


def _edge_keys(graph: Graph) -> Array:
    arcs, keys = arcs_of(graph), remember(graph, _keys)
    return uniforms(keys[arcs.sources] * GOLDEN + keys[arcs.targets], np.uint64(0))


def landmarks(graph: Graph) -> Array:
    """Hashes of a few of the graph's edges."""
    return np.sort(_edge_keys(graph))[:N_LANDMARKS].copy()


def _share_present(graph: Graph, fitted: bytes) -> float:
    return float(np.isin(np.frombuffer(fitted), _edge_keys(graph)).mean())


def warn_of_another_graph(graph: Graph, fitted: Array) -> None:
    if len(fitted) and remember(graph, _share_present, fitted.tobytes()) < 0.5:
        warnings.warn(
            "This model was fitted on a graph without features, so it knows nodes by their ids. "
            "Most of that graph's edges are absent between the same ids here, so its predictions "
            "mean little. Keep the node ids, or give both graphs features.",
            stacklevel=5,
        )
