"""The node classifiers on a GPU. BENCH_DEVICE=cpu:0 BENCH_NODES=5000 tries it without one."""

import os
from functools import partial

import numpy as np
from _measure import row, run, timed
from _pyg_peers import PageRankNetwork, as_data, fit_predict

from skgraph import GCNRWClassifier, GPRGNNClassifier, StackedGCNRWClassifier
from skgraph.datasets import make_csbm

DEVICE = os.environ.get("BENCH_DEVICE", "cuda")
N_NODES = int(os.environ.get("BENCH_NODES", 1_000_000))
X, Y = make_csbm(N_NODES, n_features=64, n_classes=5, random_state=0)
TRAIN, VAL, TEST = np.split(np.arange(N_NODES), [N_NODES // 10, N_NODES // 5])


def gpr_gnn() -> None:
    """An epoch with validation: the difference between 60 epochs and 10, over 50."""
    data = as_data(X, Y, TRAIN, VAL).to(DEVICE)

    def ours(n_epochs: int) -> None:
        model = GPRGNNClassifier(max_iter=n_epochs, device=DEVICE, random_state=0)
        model.fit(X[TRAIN], Y[TRAIN], X_val=X[VAL], y_val=Y[VAL])

    works = partial(fit_predict, PageRankNetwork, data, validate=True), ours
    slow, fast = ((timed(partial(f, 60), 3)[0] - timed(partial(f, 10), 3)[0]) / 50 for f in works)
    row("", "PyG ms", "skgraph ms", "times faster")
    row("", 1000 * slow, 1000 * fast, slow / fast)


def closed_form() -> None:
    """A whole fit on a tenth of the nodes."""
    row("", "CPU s", "device s", "times faster", "CPU %", "device %")
    for estimator in (GCNRWClassifier, StackedGCNRWClassifier):
        models = [estimator(device=name, random_state=0) for name in ("cpu", DEVICE)]
        slow, fast = (timed(partial(model.fit, X[TRAIN], Y[TRAIN]), 1)[0] for model in models)
        scores = (100 * model.score(X[TEST[:10_000]], Y[TEST[:10_000]]) for model in models)
        row(estimator.__name__, slow, fast, slow / fast, *scores)


if __name__ == "__main__":
    run(__doc__, [gpr_gnn, closed_form])
