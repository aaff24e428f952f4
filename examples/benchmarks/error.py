"""Error against time for the four sampled estimators."""

import warnings
from functools import partial

import numpy as np
from _measure import row, run, timed

from skgraph import GVoysKernel, MCRWKernel, RandomWalkKernel
from skgraph.datasets import fetch_tu

ESTIMATORS = {
    "MCRWKernel, pooled": MCRWKernel,
    "MCRWKernel, shared": partial(MCRWKernel, sampling="shared"),
    "GVoysKernel, expected": GVoysKernel,
    "GVoysKernel, sampled": partial(GVoysKernel, walks="sampled"),
}
BUDGETS = [125, 500, 2000, 8000]
N_SEEDS = 10


def _compare(**parameters: object) -> None:
    graphs = fetch_tu("MUTAG").graphs
    exact_kernel = RandomWalkKernel(normalize=False, **parameters)
    seconds, exact = timed(partial(exact_kernel.fit_transform, graphs), 3)
    row("Budget", *BUDGETS)
    for name, estimator in ESTIMATORS.items():
        cells = []
        for budget in BUDGETS:
            times, errors = [], []
            for seed in range(N_SEEDS):
                kernel = estimator(budget, normalize=False, random_state=seed, **parameters)
                time, gram = timed(partial(kernel.fit_transform, graphs), 1)
                times.append(time)
                errors.append(np.linalg.norm(gram - exact) / np.linalg.norm(exact))
            cells.append(f"{np.mean(errors):.2%} {1000 * np.median(times):.0f} ms")
        row(name, *cells)
    row("RandomWalkKernel", f"{1000 * seconds:.0f} ms")


def defaults() -> None:
    """MUTAG's raw Gram with every label: mean relative Frobenius error, and median time."""
    _compare()


def published() -> None:
    """The same with edge labels alone and decay 0.7, which is the published kernel."""
    _compare(node_label=None, degree_label=False, decay=0.7)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "The Gram matrix's sampling noise")  # This measures it.
    run(__doc__, [defaults, published])
