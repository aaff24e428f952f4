"""Time each estimator beside its peer, in one process. Both sides may use every core."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from typing import Any

import grakel
import numpy as np
from _measure import C_VALUES, INNER, OUTER, row, run, svm_accuracy, timed
from _pyg_peers import GCN, PageRankNetwork, as_data, fit_predict
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC

from skgraph import (
    GCNRWClassifier,
    GPRGNNClassifier,
    GVoysKernel,
    MCRWKernel,
    NodeFeatureTransformer,
    RandomWalkKernel,
)
from skgraph.datasets import fetch_nodes, fetch_tu

KERNELS = [MCRWKernel(random_state=0), GVoysKernel(random_state=0), RandomWalkKernel()]
CLASSICAL = RandomWalkKernel(
    transition="adjacency",
    boundary="ones",
    decay=0.1,
    node_label=None,
    edge_label=None,
    degree_label=False,
    normalize=False,
)


def _unit_diagonal(gram: Any) -> Any:
    return gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))


def kernels() -> None:
    """The Gram matrix of MUTAG. Every Gram is normalised before its SVM."""
    mutag = fetch_tu("MUTAG")
    items = [graph.to_grakel() for graph in mutag.graphs]
    as_networkx = [graph.to_networkx() for graph in mutag.graphs]
    row("", "seconds", "times faster", "accuracy %", "from networkx")
    for peer, ours in ((grakel.RandomWalkLabeled(), KERNELS), (grakel.RandomWalk(), [CLASSICAL])):
        slow, theirs = timed(partial(peer.fit_transform, items), 3)
        row(f"GraKeL {peer}", slow, 1, svm_accuracy(_unit_diagonal(theirs), mutag.target))
        for kernel in ours:
            fast, gram = timed(partial(kernel.fit_transform, mutag.graphs), 15)
            converting, _ = timed(partial(kernel.fit_transform, as_networkx), 15)
            accuracy = svm_accuracy(_unit_diagonal(gram), mutag.target)
            row(type(kernel).__name__, fast, slow / fast, accuracy, converting)
    row("Largest relative difference of the last two", float(np.abs(gram / theirs - 1).max()))


def nodes() -> None:
    """Cora, public split, row-normalised features: fit, then predict every node."""
    cora = fetch_nodes("cora")
    X, y = NodeFeatureTransformer(Normalizer("l1")).fit_transform(cora.nodes), cora.target
    train, val, test = cora.train_index, cora.val_index, cora.test_index
    data = as_data(X, y, train, val, sparse=False)  # On so small a graph, that is faster.

    def gcn_rw() -> Any:
        return GCNRWClassifier(random_state=0).fit(X[train], y[train]).predict(X)

    def gpr_gnn() -> Any:
        model = GPRGNNClassifier(max_iter=100, random_state=0)
        return model.fit(X[train], y[train], X_val=X[val], y_val=y[val]).predict(X)

    row("", "seconds", "times faster", "accuracy %")
    for peer_name, peer, name, ours in (
        ("PyG GCN, 200 epochs", (GCN, data, 200, False), "GCNRWClassifier", gcn_rw),
        ("PyG APPNP, 100 epochs", (PageRankNetwork, data, 100, True), "GPRGNNClassifier", gpr_gnn),
    ):
        slow, theirs = timed(partial(fit_predict, *peer), 3)
        fast, predicted = timed(ours, 15)
        row(peer_name, slow, 1, 100 * np.mean(theirs.numpy().argmax(axis=1)[test] == y[test]))
        row(name, fast, slow / fast, 100 * np.mean(predicted[test] == y[test]))


def search() -> None:
    """A whole nested search, 5 by 3 folds, that refits the estimator for every candidate."""
    mutag, cora = fetch_tu("MUTAG"), fetch_nodes("cora")
    grid = {"kernel__decay": [0.3, 0.7], "svc__C": C_VALUES}
    work = {
        f"MUTAG, {type(kernel).__name__}, 2 decays by 5 C": (
            Pipeline([("kernel", kernel), ("svc", SVC(kernel="precomputed"))]),
            grid,
            mutag.graphs,
            mutag.target,
        )
        for kernel in KERNELS[:2]
    }
    model = GCNRWClassifier(random_state=0)
    work["Cora, GCNRWClassifier, 3 n_hops"] = model, {"n_hops": [1, 2, 4]}, cora.nodes, cora.target
    row("", "seconds", "accuracy %")
    for name, (model, grid, X, y) in work.items():
        nested = partial(cross_val_score, GridSearchCV(model, grid, cv=INNER), X, y, cv=OUTER)
        seconds, scores = timed(nested, 1)
        row(name, seconds, 100 * scores.mean())


def _seconds_in_new_process(setup: str, statement: str, cache: str) -> float:
    code = f"import time; {setup}; t = time.time(); {statement}; print(time.time() - t)"
    environment = os.environ | {"NUMBA_CACHE_DIR": cache}
    return float(subprocess.check_output([sys.executable, "-c", code], env=environment))


def startup() -> None:
    """Seconds in a new process: the first with an empty compile cache, then three more."""
    setup = "import skgraph; from skgraph.datasets import make_csbm, make_graphs"
    work = {f"import {name}": ("pass", f"import {name}") for name in ("sklearn.svm", "skgraph")}
    for name in ("MCRWKernel", "GVoysKernel", "RandomWalkKernel", "WalkProfileKernel"):
        work[name] = f"{setup}; X = make_graphs(5, 20)", f"skgraph.{name}().fit_transform(X)"
    for name in ("GCNRWClassifier", "GPRGNNClassifier", "StackedGCNRWClassifier"):
        work[name] = f"{setup}; X, y = make_csbm(100)", f"skgraph.{name}().fit(X, y).predict(X)"
    row("", "cold", "cached")
    for name, code in work.items():
        with tempfile.TemporaryDirectory() as cache:
            cold, *cached = (_seconds_in_new_process(*code, cache) for _ in range(4))
        row(name, cold, float(np.median(cached)))


if __name__ == "__main__":
    run(__doc__, [kernels, nodes, search, startup])
