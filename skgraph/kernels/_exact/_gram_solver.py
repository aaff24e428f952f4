"""The exact kernel among the graphs of one batch: choosing a method, its limits, and its work."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np

from skgraph._typing import Array
from skgraph.kernels._common import Batch, Workers, inner_products, refuse_directed, split_evenly
from skgraph.kernels._exact._product import LabelIndex, index_by_label, sum_series
from skgraph.kernels._exact._solvers import Series, solve_products, solve_sylvester
from skgraph.kernels._exact._spectral_radius import bound_growth
from skgraph.kernels._exact._unlabelled import walk_features

# The most node pairs with equal labels, in the product of a graph with itself.
MAX_STATES = {
    "series": 250_000_000,
    "direct": 50_000,
    "cg": 100_000_000,
    "gmres": 25_000_000,
    "fixed_point": 100_000_000,
    "sylvester": 25_000_000,
}
MAX_DIRECT_ARCS = 50_000_000
MANY_PAIRS = 1_000_000
# The nodes and arcs of the product graphs in one task. Ctrl-C takes effect between tasks.
TASK_SIZE = 2**22


class GramSolver:
    """Computes entries of the raw Gram matrix of a batch."""

    def __init__(
        self, batch: Batch, solver: str, normalized: bool, series: Series, workers: Workers
    ) -> None:
        self.keys, self._solver, self._series, self._workers = batch.keys, solver, series, workers
        self._labelled = any((keys != keys[:1]).any() for keys in (batch.labels, batch.letters))
        if solver == "cg":
            refuse_directed(batch, "solver='cg'", "RandomWalkKernel(solver='auto') or MCRWKernel")
        if solver == "sylvester" and self._labelled:
            raise ValueError(
                "solver='sylvester' cannot read labels. Pass node_label=None, edge_label=None, "
                "degree_label=False and wl_iterations=0, or use solver='auto'."
            )
        growth = np.ones(batch.n_graphs)
        if not normalized:
            scales, growth = bound_growth(batch, series.decay, series.factorial)
            batch = batch.rescaled(scales) if solver == "series" else batch
        elif solver == "cg":
            batch = batch.symmetrized()
        else:
            batch = batch._replace(weights=batch.transitions())

        self._features: Array | None = None
        self._solve: Callable[[Array], Array]
        if solver == "series" and not self._labelled:
            self._features = walk_features(batch, growth, *series)
            return
        label_index = index_by_label(batch)
        states, arcs = label_index.product_sizes()
        self._check_size(states, arcs)
        most = 2048 if solver == "series" else 16
        self._pairs_per_task = int(
            np.clip(TASK_SIZE / (states.mean() + arcs.sum() / len(states)), 1, most)
        )
        if solver == "series":
            self._solve = partial(_sum_series, label_index, growth, series)
        elif solver == "sylvester":
            self._solve = partial(solve_sylvester, batch, series.decay)
        else:
            self._solve = partial(solve_products, solver, label_index, series)

    def diagonal(self, n_graphs: int) -> Array:
        """K(G, G) for the first graphs."""
        graphs = np.arange(n_graphs)
        if self._features is None:
            pairs = np.column_stack([graphs, graphs])
            tasks = [
                (pairs[part],) for part in split_evenly(np.ones(n_graphs), self._pairs_per_task)
            ]
            values = np.concatenate(self._workers._replace(verbose=0).map(self._solve, tasks))
        else:
            # A running sum is the same however many zeros pad the row.
            values = np.square(self._features[graphs]).cumsum(axis=1)[:, -1]
        self._check_converged(values)
        return values

    def gram(self, n_rows: int | None = None) -> Array:
        """The first `n_rows` graphs against the others, or else all against all.

        Entries between graphs of equal content may be left at zero.
        """
        if self._features is not None:
            return inner_products(
                self._features[:n_rows], self._features[n_rows:], self._workers.n_jobs
            )
        first_column = n_rows or 0
        shape = n_rows or len(self.keys), len(self.keys) - first_column
        n_entries = shape[0] * shape[1]
        n_pairs = n_entries if n_rows else (n_entries - shape[0]) // 2
        if self._labelled and n_pairs > MANY_PAIRS:
            _warn_of_size(f"There are {n_pairs:,} pairs of labelled graphs")
        solve = partial(_solve_entries, self._solve, self.keys, first_column)
        step = self._pairs_per_task
        tasks = [(first, min(first + step, n_entries)) for first in range(0, n_entries, step)]
        gram = np.concatenate(self._workers.map(solve, tasks)).reshape(shape)
        self._check_converged(gram.sum(axis=1))
        return gram + gram.T if n_rows is None else gram

    def _check_size(self, states: Array, arcs: Array) -> None:
        sizes = [(states, MAX_STATES[self._solver], "node pairs")]
        if self._solver == "direct":
            sizes.append((arcs, MAX_DIRECT_ARCS, "edges"))
        for counts, limit, unit in sizes:
            if counts.max() > limit:
                raise ValueError(
                    f"Graph {counts.argmax()}: its product graph with itself has "
                    f"{counts.max():,.0f} {unit}, and the limit of solver={self._solver!r} is "
                    f"{limit:,}. solver='auto' goes furthest, and MCRWKernel has no such limit."
                )
        if self._labelled and states.max() > MANY_PAIRS:
            _warn_of_size(f"Graph {states.argmax()} has {states.max():,.0f} labelled node pairs")

    def _check_converged(self, values: Array) -> None:
        if (failed := np.isnan(values)).any():
            raise RuntimeError(
                f"solver={self._solver!r} did not converge on graph {failed.argmax()}, with "
                f"tol={self._series.tol:g} and max_iter={self._series.max_iter}. Raise either, "
                "or lower decay."
            )


def _warn_of_size(problem: str) -> None:
    warnings.warn(f"{problem}, so the exact kernel is slow. MCRWKernel estimates it.", stacklevel=2)


def _sum_series(label_index: LabelIndex, growth: Array, series: Series, pairs: Array) -> Array:
    return sum_series(label_index, growth, pairs, *series)


def _solve_entries(
    solve: Callable[[Array], Array], keys: Array, first_column: int, start: int, stop: int
) -> Array:
    """Consecutive entries of the flattened Gram. Those not above the diagonal stay 0."""
    rows, columns = np.divmod(np.arange(start, stop), len(keys) - first_column)
    columns += first_column
    wanted = (columns > rows) & (keys[rows] != keys[columns])
    pairs = np.column_stack([rows, columns])[wanted]
    # With one order for each pair, K(G, H) and K(H, G) round alike.
    swapped = keys[pairs[:, 0]] > keys[pairs[:, 1]]
    pairs[swapped] = pairs[swapped, ::-1]
    values = np.zeros(len(wanted))
    if len(pairs):
        values[wanted] = solve(pairs)
    return values
