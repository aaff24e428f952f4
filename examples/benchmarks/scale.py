"""Time and peak memory at one and ten times the size. Each size runs in a process of its own."""

import resource
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np
from _measure import row, run, timed, timed_in_turns
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from skgraph import (
    GCNRWClassifier,
    GPRGNNClassifier,
    Graph,
    GVoysKernel,
    KernelFeatures,
    MCRWKernel,
    NeighborhoodFeatures,
    StackedGCNRWClassifier,
    WalkProfileKernel,
    WalkProfileVectorizer,
)
from skgraph.datasets import fetch_tu, make_csbm


def _with_peak(work: Callable[..., list[Any]], *arguments: Any) -> list[Any]:
    cells = work(*arguments)
    unit = 1 if sys.platform == "darwin" else 1024
    return [*cells, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30]


def _table(work: Callable[..., list[Any]], titles: list[str], sizes: list[tuple[Any, ...]]) -> None:
    """The peak is the whole process's, with its imports and the making of its data."""
    row("", *titles, "peak GiB")
    for size in sizes:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            cells = process.submit(_with_peak, work, *size).result()
        row(", ".join(map(str, size)), *cells)


def _gcn_rw(n_nodes: int) -> list[Any]:
    X, y = make_csbm(n_nodes, n_features=64, n_classes=5, random_state=0)
    model, n_labels = GCNRWClassifier(1000, random_state=0), n_nodes // 10
    fit, _ = timed(partial(model.fit, X[:n_labels], y[:n_labels]), 3)
    predict, predicted = timed(partial(model.predict, X), 3)
    return [X.graph.n_edges, fit, predict, 100 * np.mean((predicted == y)[n_labels:])]


def gcn_rw() -> None:
    """GCNRWClassifier(1000) by nodes: 64 features, a tenth labelled, all predicted."""
    _table(_gcn_rw, ["edges", "fit s", "predict s", "accuracy %"], [(100_000,), (1_000_000,)])


def _gpr_gnn(n_nodes: int, mean_degree: int) -> list[Any]:
    X, y = make_csbm(n_nodes, n_features=64, n_classes=5, mean_degree=mean_degree, random_state=0)
    model, n_labels = GPRGNNClassifier(max_iter=10, random_state=0), n_nodes // 10
    fit, _ = timed(partial(model.fit, X[:n_labels], y[:n_labels]), 3)
    epoch = fit / model.n_iter_
    return [X.graph.n_edges, epoch, 1e9 * epoch / X.graph.n_edges]


def gpr_gnn() -> None:
    """GPRGNNClassifier by nodes and mean degree, on the same graphs, with validation."""
    sizes = [(20_000, 10), (200_000, 10), (200_000, 30), (200_000, 100)]
    _table(_gpr_gnn, ["edges", "s per epoch", "ns per edge"], sizes)


def _stack(n_nodes: int) -> list[Any]:
    X, y = make_csbm(n_nodes, n_features=64, n_classes=5, random_state=0)
    model, n_labels = StackedGCNRWClassifier(n_jobs=2, random_state=0), n_nodes // 10
    seconds, predicted = timed(lambda: model.fit(X[:n_labels], y[:n_labels]).predict(X), 1)
    return [X.graph.n_edges, seconds, 100 * np.mean((predicted == y)[n_labels:])]


def stack() -> None:
    """StackedGCNRWClassifier by nodes: 64 features, a tenth labelled, all predicted."""
    _table(_stack, ["edges", "seconds", "accuracy %"], [(20_000,), (200_000,)])


def _neighborhood(n_nodes: int) -> list[Any]:
    X, _ = make_csbm(n_nodes, n_features=16, random_state=0)
    return [X.graph.n_edges, timed(lambda: NeighborhoodFeatures().fit_transform(X).shape, 1)[0]]


def neighborhood() -> None:
    """NeighborhoodFeatures of all nodes, with 16 features."""
    _table(_neighborhood, ["edges", "seconds"], [(100_000,), (1_000_000,)])


def _gram(name: str, step: int) -> list[Any]:
    graphs = fetch_tu(name).graphs[::step]
    return [len(graphs), timed(partial(MCRWKernel(random_state=0).fit_transform, graphs), 5)[0]]


def grams() -> None:
    """Whole Gram matrices by MCRWKernel, of every tenth graph and of all."""
    _table(_gram, ["graphs", "seconds"], [("NCI1", 10), ("NCI1", 1), ("DD", 10), ("DD", 1)])


def _molecule_sized(n_graphs: int) -> tuple[list[Graph], Any]:
    graphs, y = [], np.arange(n_graphs) % 2
    for seed, target in enumerate(y):
        shape = {"n_classes": 4, "mean_degree": 2.2, "homophily": 0.2 + 0.3 * target}
        nodes, labels = make_csbm(25, n_features=1, **shape, random_state=seed)
        graphs.append(Graph(nodes.graph.adjacency, node_labels=labels))
    return graphs, y


def _features(n_graphs: int) -> list[Any]:
    graphs, y = _molecule_sized(n_graphs + 1000)
    model = make_pipeline(KernelFeatures(MCRWKernel(random_state=0)), LinearSVC())
    features, svm = model[0], model[1]
    embedding, matrix = timed(partial(features.fit_transform, graphs[1000:]), 1)
    training, _ = timed(partial(svm.fit, matrix, y[1000:]), 1)
    return [embedding, training, 100 * model.score(graphs[:1000], y[:1000])]


def features() -> None:
    """KernelFeatures(MCRWKernel()) into LinearSVC, by graphs of 25 nodes; 1,000 more test it."""
    _table(_features, ["features s", "LinearSVC s", "accuracy %"], [(10_000,), (100_000,)])


def _profile_gram(name: str) -> list[Any]:
    kernel = WalkProfileKernel(random_state=0, n_jobs=2)
    graphs = fetch_tu(name).graphs
    return [timed(lambda: clone(kernel).fit_transform(graphs).shape, 3)[0]]


def _profile_counts(n_graphs: int) -> list[Any]:
    graphs, vectorizer = _molecule_sized(n_graphs)[0], WalkProfileVectorizer(n_jobs=2)
    return list(timed(lambda: vectorizer.fit_transform(graphs).nnz, 3))


def profiles() -> None:
    """WalkProfileKernel's whole Gram, and WalkProfileVectorizer by graphs of 25 nodes."""
    _table(_profile_gram, ["seconds"], [("DD",)])
    _table(_profile_counts, ["seconds", "entries"], [(10_000,), (100_000,)])


def _pair(n_nodes: int) -> list[Any]:
    graphs = [make_csbm(n_nodes, n_features=1, random_state=seed)[0].graph for seed in (0, 1)]
    kernels = [MCRWKernel(n_walks, node_label=None, random_state=0) for n_walks in (500, 1_000_000)]
    few, many = timed_in_turns([partial(kernel.pair, *graphs) for kernel in kernels], 5)
    return [few, many - few, 1000 * (many - few) * 500 / 1_000_000]


def pair() -> None:
    """MCRWKernel.pair by nodes: in all, then what a million walks add, and 500's share of that."""
    _table(_pair, ["default s", "a million s", "500 walks ms"], [(1000,), (100_000,), (1_000_000,)])


def workers() -> None:
    """KernelFeatures of DD."""
    graphs = fetch_tu("DD").graphs
    row("", "n_jobs=1 s", "n_jobs=2 s", "times faster")
    for kernel, n_runs in ((MCRWKernel, 41), (GVoysKernel, 5)):
        models = [KernelFeatures(kernel(random_state=0, n_jobs=n_jobs)) for n_jobs in (1, 2)]
        one, two = timed_in_turns([partial(m.fit_transform, graphs) for m in models], n_runs)
        row(kernel.__name__, one, two, one / two)


if __name__ == "__main__":
    run(__doc__, [gcn_rw, gpr_gnn, stack, neighborhood, grams, features, profiles, pair, workers])
