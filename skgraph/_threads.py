"""Running serial compiled loops side by side."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from joblib import cpu_count
from joblib.parallel import get_active_backend
from numba import config


def count_threads(n_jobs: int | None) -> int:
    backend, configured = get_active_backend(prefer="threads")
    # On a cluster, this counts the cores of every machine.
    wanted = backend.effective_n_jobs(n_jobs or configured or 1)
    # In a search's worker process, joblib sets numba's limit to that worker's share of the cores.
    return 1 if wanted == 1 else min(wanted, cpu_count(), config.NUMBA_NUM_THREADS)


def in_threads(
    function: Callable[[Any], Any], items: Sequence[Any], n_jobs: int | None
) -> list[Any]:
    """Not joblib's own threads, since it waits 10 ms between looks at their results."""
    if len(items) < 2 or (n_threads := count_threads(n_jobs)) == 1:
        return list(map(function, items))
    with ThreadPoolExecutor(n_threads) as pool:
        return list(pool.map(function, items))
