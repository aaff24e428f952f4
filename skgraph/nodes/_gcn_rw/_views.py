"""The views of the stack. Each is a matrix with a row for each node, which gets its own ridge."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from skgraph._checks import check_memory
from skgraph._compiled import stream
from skgraph._typing import Array, Matrix
from skgraph.graph import Graph, remember
from skgraph.nodes._common import (
    NumpyDevice,
    neighbours_of,
    reach_in_steps,
    restrict_hops,
    smoother_of,
    submatrix,
)
from skgraph.nodes._gcn_rw._column_scaling import apply_scaling
from skgraph.nodes._gcn_rw._hidden import activate, is_constant, moments
from skgraph.nodes._gcn_rw._identities import IDENTITY_HOPS, smoothed_identities
from skgraph.nodes._gcn_rw._projection import Projector, dense_if_full, slices, take_rows
from skgraph.nodes._gcn_rw._random_weights import RandomWeights

# Steps that touch each entry several times take this many rows, which then stay in the cache.
BLOCK_ROWS = 128


class Architecture(NamedTuple):
    """What is settled before any view is fitted."""

    n_hidden: int
    hops: tuple[int, ...]
    n_layers: int
    directions: tuple[str, ...]
    dtype: str
    seed: int
    scaling: tuple[Array, Array] | None  # None without features

    def view_names(self) -> list[str]:
        names = [f"layer {depth + 1}" for depth in range(self.n_layers)] + ["degree"]
        if self.scaling is None:
            return names + [f"identity {k}" for k in IDENTITY_HOPS]
        return [f"hops {k}" for k in self.hops] + names


class Block(NamedTuple):
    """Some columns of a view before its hidden layer: `hops` times `features`."""

    features: Any
    hops: list[sp.csr_array]
    share: float = 1.0  # their size beside the view's other blocks


def _mean_matrix(graph: Graph, direction: str) -> sp.csr_array:
    """M, the weighted mean over neighbours. It is 0 for a node without any."""
    matrix = neighbours_of(graph, direction)
    matrix.data /= np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr))
    return matrix


class Views:
    """Computes the views of some sorted, distinct rows, centred on the training rows.

    Given the rows' `weights`, they are the training rows, and it fills `state` with every centre
    and scale. Otherwise it reads those. It touches only the nodes that the rows reach.
    """

    def __init__(
        self,
        architecture: Architecture,
        state: dict[str, Array],
        graph: Graph,
        features: Matrix | None,
        rows: Array,
        device: NumpyDevice,
        weights: Array | None = None,
    ) -> None:
        self._architecture, self._state, self._device = architecture, state, device
        self._graph, self._features, self._rows, self._weights = graph, features, rows, weights
        self._dtype = np.dtype(architecture.dtype)
        self._means = [remember(graph, _mean_matrix, way) for way in architecture.directions]
        self._all_scaled: Matrix | None = None

    def compute(self, names: Collection[str]) -> Iterator[tuple[str, Any]]:
        """Yield those views, and any others that come on the way."""
        n_hidden, hops, n_layers, *_ = self._architecture
        rows = self._rows
        self._check_memory(len(rows))
        for k in hops:
            if (name := f"hops {k}") in names:
                block = self._power(self._scaled, smoother_of(self._graph), rows, k)
                yield name, self._centre(name, self._hidden(name, [block], rows), rows)
        if depths := [depth for depth in range(1, n_layers + 1) if f"layer {depth}" in names]:
            yield from self._layers(depths[-1])
        if "degree" in names:
            blocks = [Block(self._log_degrees(rows), [])]
            blocks += [self._power(self._log_degrees, mean, rows, 1) for mean in self._means]
            yield "degree", self._centre("degree", self._hidden("degree", blocks, rows, 2), rows)
        if depths := [k for k in IDENTITY_HOPS if f"identity {k}" in names]:
            self._check_memory(self._graph.n_nodes)
            settings = depths[-1], n_hidden, self._architecture.seed, self._dtype, self._device
            for k, view in smoothed_identities(self._graph, rows, *settings):
                yield f"identity {k}", self._centre(f"identity {k}", view, rows)

    def _layers(self, n_layers: int) -> Iterator[tuple[str, Any]]:
        sets = reach_in_steps(self._means, self._rows, n_layers - 1)
        self._check_memory(len(sets[0]))
        blocks = list(self._first_blocks(sets[0]))
        for depth, nodes in enumerate(sets, 1):
            name = f"layer {depth}"
            H = self._centre(name, self._hidden(name, blocks, nodes), nodes)
            if depth < n_layers:
                following = sets[depth]
                own = sp.eye_array(len(nodes), format="csr")[nodes.searchsorted(following)]
                blocks = [Block(H, [own] if len(following) < len(nodes) else [])]
                blocks += [Block(H, [submatrix(M, following, nodes)]) for M in self._means]
            yield name, self._own_rows(H, nodes)

    def _first_blocks(self, nodes: Array) -> Iterator[Block]:
        if self._features is not None:
            yield Block(self._scaled(nodes), [])
            for mean in self._means:
                yield self._power(self._scaled, mean, nodes, 1)
                yield self._power(self._scaled, mean, nodes, 2)
        yield Block(self._log_degrees(nodes), [], 0.5)

    def _power(self, values_of: Any, matrix: sp.csr_array, nodes: Array, n_hops: int) -> Block:
        hops, reached = restrict_hops(matrix, nodes, n_hops)
        return Block(values_of(reached), hops)

    def _scaled(self, nodes: Array) -> Matrix:
        """Those nodes' scaled features. For a large part of the graph, all are scaled once."""
        features, scaling = self._features, self._architecture.scaling
        assert features is not None
        assert scaling is not None
        if 8 * len(nodes) < features.shape[0]:
            return apply_scaling(features[nodes], *scaling, self._dtype)
        if self._all_scaled is None:
            self._all_scaled = dense_if_full(apply_scaling(features, *scaling, self._dtype))
        return take_rows(self._all_scaled, nodes)

    def _log_degrees(self, nodes: Array) -> Array:
        counts = [mean.indptr[nodes + 1] - mean.indptr[nodes] for mean in self._means]
        return np.log1p(np.column_stack(counts))

    def _own_rows(self, matrix: Any, nodes: Array) -> Any:
        """Of a matrix with a row for each of `nodes`, the rows that were asked for."""
        if len(nodes) == len(self._rows):
            return matrix
        return matrix[self._device.put(nodes.searchsorted(self._rows))]

    def _standardization(self, key: str, matrix: Any, nodes: Array) -> tuple[Any, float]:
        """The training rows' centre, and the factor that gives them a root mean square of 1."""
        if self._weights is not None:
            own = self._own_rows(matrix, nodes)
            tiles = ((part, slice(None), own[part]) for part in slices(len(own), BLOCK_ROWS))
            centre, variance = moments(
                self._device, tiles, self._weights, own.shape[1], self._dtype
            )
            factor = 0.0 if is_constant(centre, variance, self._dtype) else variance**-0.5
            self._state[key] = np.append(centre, factor)
        stored = self._state[key]
        return self._device.put(stored[:-1], self._dtype), float(stored[-1])

    def _hidden(self, name: str, blocks: Iterable[Block], nodes: Array, scale: float = 1) -> Any:
        """The hidden layer of the blocks side by side, each centred and scaled to its share.

        That is the sum of the blocks' own projections, so no wide or dense block is formed.
        """
        n_hidden, device = self._architecture.n_hidden, self._device
        total, parts = None, slices(len(nodes), BLOCK_ROWS)
        for number, block in enumerate(blocks):
            key = f"{name}, block {number}"
            random = RandomWeights(int(stream(self._architecture.seed, key)), n_hidden, self._dtype)
            projection = Projector(block.features, block.hops, random, device).project()
            centre, factor = self._standardization(key, projection, nodes)
            for part in parts:
                tile = projection[part]
                tile -= centre
                tile *= factor * block.share
                if total is not None:
                    total[part] += tile
            total = projection if total is None else total
            del projection, tile  # The next block's projection can then take their memory.
        assert total is not None
        if number:
            scale *= self._standardization(f"{name}, sum", total, nodes)[1]
        else:
            scale /= block.share
        bias = device.put(random.draw_bias(block.features.shape[1]), self._dtype)
        for part in parts:
            tile = total[part]
            tile *= scale
            activate(device.xp, tile, bias)
        return total

    def _centre(self, name: str, view: Any, nodes: Array) -> Any:
        centre, factor = self._standardization(name, view, nodes)
        view -= centre
        if not factor:  # What is left of a constant view is rounding error.
            view *= 0
        return view

    def _check_memory(self, n_nodes: int) -> None:
        needed = 3 * n_nodes * self._architecture.n_hidden * self._dtype.itemsize
        check_memory(needed, f"The hidden layers of {n_nodes:,} nodes", "Lower n_hidden")
