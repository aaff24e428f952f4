"""The estimators, scored by nested cross-validation on generated data."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

from skgraph._typing import Array, Record
from skgraph.datasets import make_csbm
from skgraph.graph import Graph
from skgraph.kernels import GVoysKernel, MCRWKernel, WalkProfileKernel
from skgraph.nodes import GCNRWClassifier, GPRGNNClassifier, StackedGCNRWClassifier


def make_mixing_task(n_graphs: int, seed: int) -> tuple[list[Graph], Array]:
    """Graphs alike in size and label counts; in class 1, more edges join equal labels."""
    y, graphs = np.arange(n_graphs) % 2, []
    for index, target in enumerate(y):
        homophily = 0.7 if target else 0.3
        nodes, labels = make_csbm(30, mean_degree=3, homophily=homophily, random_state=seed + index)
        graphs.append(Graph(nodes.graph.adjacency, node_labels=labels))
    return graphs, y


def run_demo(seed: int = 0) -> Iterator[Record]:
    """Yield each estimator's accuracy, beside a control that takes no step along an edge."""
    graphs = make_mixing_task(120, seed)
    walks = {"kernel__degree_label": [True, False]}, {"kernel__decay": [0]}
    profile: tuple[Record, Record] = {}, {"kernel__wl_iterations": [0], "kernel__n_steps": [0]}
    for kernel, grids in (
        (WalkProfileKernel(), profile),
        (MCRWKernel(random_state=seed), walks),
        (GVoysKernel(random_state=seed), walks),
    ):
        model = Pipeline([("kernel", kernel), ("svc", SVC(kernel="precomputed"))])
        grid, control = (own | {"svc__C": [1, 100]} for own in grids)
        yield _score(type(kernel).__name__, "graphs", model, grid, control, *graphs, seed)
    nodes = make_csbm(600, n_classes=3, homophily=0.8, random_state=seed)
    stack = StackedGCNRWClassifier(200, random_state=seed)
    yield _score(
        type(stack).__name__, "nodes", stack, {}, {"hops": [[0]], "n_layers": [0]}, *nodes, seed
    )
    for model in (
        GCNRWClassifier(500, random_state=seed),
        GPRGNNClassifier(max_iter=100, random_state=seed),
    ):
        yield _score(
            type(model).__name__, "nodes", model, {"n_hops": [1, 3]}, {"n_hops": [0]}, *nodes, seed
        )


def _score(
    name: str, samples: str, model: Any, grid: Record, control: Record, X: Any, y: Array, seed: int
) -> Record:
    folds = StratifiedKFold(3, shuffle=True, random_state=seed)

    def accuracy(estimator: Any) -> float:
        return 100 * cross_val_score(estimator, X, y, cv=folds, error_score="raise").mean()

    start = time.perf_counter()
    return {
        "estimator": name,
        "task": f"{len(y)} {samples}",
        "accuracy": accuracy(GridSearchCV(model, grid, cv=folds)),
        "seconds": time.perf_counter() - start,
        "control": accuracy(GridSearchCV(model, control, cv=folds)),
        "majority": accuracy(DummyClassifier()),
    }
