"""Spreading serial compiled loops over threads, or over the workers of a joblib backend."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from joblib import Parallel, delayed
from joblib.parallel import ThreadingBackend, get_active_backend
from tqdm import tqdm

from skgraph._threads import count_threads, in_threads
from skgraph._typing import Array
from skgraph.graph import Graph, arcs_of
from skgraph.kernels._common._batch import Batch, Preprocessing, prepare


class Workers(NamedTuple):
    n_jobs: int | None
    verbose: int
    title: str

    def map(self, function: Callable[..., Any], tasks: Sequence[tuple[Any, ...]]) -> list[Any]:
        is_local = isinstance(get_active_backend(prefer="threads")[0], ThreadingBackend)
        if (is_local or len(tasks) == 1) and not self.verbose:
            return in_threads(lambda task: function(*task), tasks, self.n_jobs)
        # Not every backend can yield its results, and only the progress bar needs that.
        mode = "generator" if self.verbose else "list"
        n_jobs = count_threads(self.n_jobs) if is_local else self.n_jobs
        pool = Parallel(n_jobs, prefer="threads", return_as=mode)
        results = pool(delayed(function)(*task) for task in tasks)
        return list(
            tqdm(results, self.title, len(tasks), unit="batch", leave=None)
            if self.verbose
            else results
        )

    def map_graphs(
        self,
        function: Callable[[Sequence[Graph], int], Any],
        graphs: Sequence[Graph],
        size: int = 2**18,
        size_per_graph: int = 16,
    ) -> list[Any]:
        """Give `function` runs of graphs of about `size` nodes and arcs, and where each starts."""
        sizes = np.array([len(arcs.indptr) + len(arcs.targets) for arcs in map(arcs_of, graphs)])
        parts = split_evenly(sizes + size_per_graph, size)
        return self.map(function, [(graphs[part], part.start) for part in parts])

    def map_batches(
        self,
        function: Callable[[Batch], Any],
        graphs: Sequence[Graph],
        preprocessing: Preprocessing,
        **sizes: int,
    ) -> list[Any]:
        """The same, with each run of graphs prepared as a `Batch`."""
        return self.map_graphs(partial(_process, function, preprocessing), graphs, **sizes)


def _process(
    function: Callable[[Batch], Any],
    preprocessing: Preprocessing,
    graphs: Sequence[Graph],
    first: int,
) -> Any:
    with np.errstate(over="ignore", invalid="ignore"):  # The kernel names a graph that overflows.
        return function(prepare(graphs, preprocessing, first))


def split_evenly(costs: Array, budget: float) -> list[slice]:
    """Consecutive ranges whose costs add up to about the budget."""
    parts = (costs.cumsum() - costs) // budget
    bounds = [0, *(np.flatnonzero(np.diff(parts)) + 1).tolist(), len(costs)]
    return [slice(start, stop) for start, stop in pairwise(bounds)]
