"""Spreading serial compiled loops over joblib's workers."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, cpu_count, delayed, effective_n_jobs
from tqdm import tqdm

from skgraph._typing import Array
from skgraph.graph import Graph
from skgraph.kernels._batch import Batch, Recipe, prepare


class Workers(NamedTuple):
    n_jobs: int | None
    verbose: int
    title: str

    def map(self, function: Callable[..., Any], tasks: Sequence[tuple[Any, ...]]) -> list[Any]:
        if len(tasks) == 1 and not self.verbose:  # Starting workers would cost more.
            return [function(*tasks[0])]
        # Not every backend can yield its results, and only the progress bar needs that.
        mode = "generator" if self.verbose else "list"
        pool = Parallel(self.n_jobs, prefer="threads", return_as=mode)
        results = pool(delayed(function)(*task) for task in tasks)
        return list(
            tqdm(results, self.title, len(tasks), unit="batch", leave=None)
            if self.verbose
            else results
        )

    def map_batches(
        self,
        function: Callable[[Batch], Any],
        graphs: Sequence[Graph],
        recipe: Recipe,
        *,
        size: int = 2**18,
        size_per_graph: int = 16,
    ) -> list[Any]:
        """Prepare and process the graphs in batches of about `size` nodes and arcs."""
        sizes = np.array([len(graph._arcs.indptr) + len(graph._arcs.targets) for graph in graphs])
        parts = split_evenly(sizes + size_per_graph, size)
        return self.map(_process, [(function, graphs[part], recipe, part.start) for part in parts])


def _process(
    function: Callable[[Batch], Any], graphs: Sequence[Graph], recipe: Recipe, first: int
) -> Any:
    with np.errstate(over="ignore", invalid="ignore"):  # The kernel names a graph that overflows.
        return function(prepare(graphs, recipe, first))


def count_threads(n_jobs: int | None) -> int:
    wanted = effective_n_jobs(n_jobs)  # On a cluster, this counts the cores of every machine.
    return 1 if wanted == 1 else min(wanted, cpu_count())


def in_threads(function: Callable[[Any], None], items: Sequence[Any], n_jobs: int | None) -> None:
    """For short work on shared arrays: joblib would wait 10 ms between looks at its results."""
    if len(items) < 2 or (n_threads := count_threads(n_jobs)) == 1:
        for item in items:
            function(item)
    else:
        with ThreadPoolExecutor(n_threads) as pool:
            list(pool.map(function, items))


def split_evenly(costs: Array, budget: float) -> list[slice]:
    """Consecutive ranges whose costs add up to about the budget."""
    parts = (costs.cumsum() - costs) // budget
    bounds = [0, *(np.flatnonzero(np.diff(parts)) + 1).tolist(), len(costs)]
    return [slice(start, stop) for start, stop in pairwise(bounds)]
