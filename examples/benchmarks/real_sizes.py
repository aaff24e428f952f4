"""Speed at thousands of labels and millions of edges. Both sides may use every core."""

import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp
from _measure import row, run, timed, timed_in_turns
from _pyg_peers import GCN, PageRankNetwork, TunedGCN, as_data, fit_predict
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import train_test_split

from skgraph import (
    GCNRWClassifier,
    GPRGNNClassifier,
    Graph,
    MCRWKernel,
    StackedGCNRWClassifier,
    WalkProfileKernel,
)
from skgraph.datasets import fetch_nodes, fetch_tu, make_csbm


def _split(name: str) -> tuple[Any, ...]:
    """60% of the nodes for training, 20% for validation and 20% for the test."""
    data = fetch_nodes(name)
    train, rest = train_test_split(np.arange(len(data.target)), train_size=0.6, random_state=0)
    return data.nodes, data.target, train, *np.array_split(rest, 2)


def _peer(network: Any, split: tuple[Any, ...], n_epochs: int, validate: bool) -> tuple[Any, ...]:
    """Seconds and scores, with whichever form of the edges is faster for this network."""
    forms = {"sparse": as_data(*split[:4]), "edge index": as_data(*split[:4], sparse=False)}
    trials = {
        k: timed(partial(fit_predict, network, v, 2, validate), 1)[0] for k, v in forms.items()
    }
    form, start = min(trials, key=trials.get), timeit.default_timer()
    scores = fit_predict(network, forms[form], n_epochs, validate)
    return form, timeit.default_timer() - start, scores.numpy()


def _quality(scores: Any, split: tuple[Any, ...]) -> float:
    """Accuracy in percent, or with two classes the ROC AUC."""
    y, scores = split[1][split[4]], scores[split[4]]
    if y.max() > 1:
        return 100 * accuracy_score(y, scores.argmax(axis=1))
    return 100 * roc_auc_score(y, scores if scores.ndim == 1 else scores[:, 1] - scores[:, 0])


def _compare(name: str, work: Callable[[], Any], slow: float, split: tuple[Any, ...]) -> None:
    fast, scores = timed(work, 3)
    row(name, fast, slow / fast, _quality(scores, split))


def _fit_scores(model: Any, split: tuple[Any, ...], **extra: Any) -> Any:
    X, y, train, *_ = split
    model.fit(X[train], y[train], **extra)
    return (getattr(model, "predict_proba", None) or model.decision_function)(X)


def gcn_rw() -> None:
    """Fit, and predict every node."""
    row("", "seconds", "times faster", "score %")
    for name in ("computers", "tolokers"):
        split = _split(name)
        form, slow, scores = _peer(GCN, split, 200, False)
        row(f"{name}, PyG GCN, {form}", slow, 1, _quality(scores, split))
        model = GCNRWClassifier(random_state=0)
        _compare("GCNRWClassifier", partial(_fit_scores, model, split), slow, split)


def gpr_gnn() -> None:
    """Computers: 100 epochs with validation."""
    X, y, _, val, _ = split = _split("computers")
    form, slow, scores = _peer(PageRankNetwork, split, 100, True)
    row("", "seconds", "times faster", "accuracy %")
    row(f"PyG APPNP, {form}", slow, 1, _quality(scores, split))
    model = GPRGNNClassifier(max_iter=100, random_state=0)
    work = partial(_fit_scores, model, split, X_val=X[val], y_val=y[val])
    _compare("GPRGNNClassifier", work, slow, split)


def stack() -> None:
    """Computers: fit and predict all, against 20 of the tuned GCN's 1,000 epochs, times 50."""
    split = _split("computers")
    form, slow, _ = _peer(TunedGCN, split, 20, True)
    row("", "seconds", "times faster", "accuracy %")
    row(f"PyG tuned GCN, {form}", 50 * slow, 1, "")
    for n_jobs in (None, 2):
        model = StackedGCNRWClassifier(n_jobs=n_jobs, random_state=0)
        _compare(
            f"The stack, n_jobs={n_jobs}", partial(_fit_scores, model, split), 50 * slow, split
        )


def one_node() -> None:
    """Milliseconds to predict one node, by the size of its graph."""
    graphs = [make_csbm(n, n_features=64, n_classes=5, random_state=0) for n in (10**4, 10**6)]
    X, y = graphs[0]
    model = GCNRWClassifier(random_state=0).fit(X[:1000], y[:1000])
    works = [partial(model.predict, nodes[[5000]]) for nodes, _ in graphs]
    first = [1000 * timeit.timeit(work, number=1) for work in works]
    small, large = timed_in_turns(works, 51)
    row("", "10,000", "1,000,000", "times slower")
    row("The first call on a graph", *first)
    row("Each later one", 1000 * small, 1000 * large, large / small)


def one_graph() -> None:
    """Milliseconds for one graph against 41,100: NCI1, ten times over."""
    graphs = fetch_tu("NCI1").graphs
    row("", "transform", "product", "times slower")
    for kernel in (MCRWKernel(random_state=0), WalkProfileKernel()):
        kernel.fit(np.tile(graphs, 10))
        matrices = getattr(kernel, "counts_", None) or [kernel.features_]
        pairs = [(matrix, matrix[[0]].toarray()[0]) for matrix in matrices]
        works = partial(kernel.transform, graphs[:1]), lambda pairs=pairs: [A @ x for A, x in pairs]
        ours, product = timed_in_turns(works, 21)
        row(type(kernel).__name__, 1000 * ours, 1000 * product, ours / product)


def _plain_csr(edges: pd.DataFrame) -> Any:
    codes, ids = pd.factorize(pd.concat([edges["from"], edges["to"]]))
    ends = codes, np.roll(codes, len(edges))
    return sp.csr_array((np.ones(len(codes)), ends), (len(ids), len(ids)))


def from_edges() -> None:
    """Seconds for 5,000,000 undirected edges between 1,000,000 ids."""
    pairs = np.random.default_rng(0).integers(10**6, size=(5 * 10**6, 2)) * 7
    numbers = pd.DataFrame(pairs, columns=["from", "to"])
    row("", "from_edges", "pandas, scipy", "times slower")
    for name, edges in (("numbers", numbers), ("text", numbers.astype(str))):
        ours, plain = timed_in_turns([partial(f, edges) for f in (Graph.from_edges, _plain_csr)], 3)
        row(name, ours, plain, ours / plain)


if __name__ == "__main__":
    run(__doc__, [gcn_rw, gpr_gnn, stack, one_node, one_graph, from_edges])
