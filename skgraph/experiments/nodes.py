"""The tables of GCN-RW, GPR-GNN and the stack, measured beside their published figures."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from sklearn.base import clone
from sklearn.metrics import get_scorer
from sklearn.model_selection import ShuffleSplit, StratifiedShuffleSplit
from sklearn.preprocessing import Normalizer
from sklearn.utils import Bunch
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

from skgraph._typing import Array, Record
from skgraph.graph import NodeSet
from skgraph.model_selection import ClassBalancedSplit
from skgraph.nodes import (
    GCNRWClassifier,
    GPRGNNClassifier,
    NodeFeatureTransformer,
    StackedGCNRWClassifier,
    StackedGCNRWRegressor,
)


class Published(NamedTuple):
    accuracy: float | None
    n_splits: int
    train_size: float
    validation_size: float
    parameters: dict[str, Any]
    scoring: str = "accuracy"


def _gpr_gnn(
    accuracy: float,
    n_splits: int,
    sizes: tuple[float, float],
    rate: float,
    alpha: float,
    **other: Any,
) -> Published:
    return Published(
        accuracy, n_splits, *sizes, {"learning_rate": rate, "init_alpha": alpha, **other}
    )


def _stack(
    tuned: float | None, n_splits: int, scoring: str = "accuracy", train_size: float = 0.6
) -> Published:
    """`tuned` is the published score of a tuned GNN."""
    return Published(tuned, n_splits, train_size, 0, {}, scoring)


SPARSE, DENSE = (0.025, 0.025), (0.6, 0.2)
TABLES = {
    "gcn_rw": {
        "cora": Published(79.33, 5, 0.2, 0, {"n_hidden": 8000, "alpha": 15}),
        "citeseer": Published(71.25, 5, 0.15, 0, {"n_hidden": 10000, "alpha": 100}),
        "pubmed": Published(80.24, 5, 0.15, 0, {"n_hidden": 7000, "alpha": 10}),
    },
    "gpr_gnn": {
        "cora": _gpr_gnn(79.51, 20, SPARSE, 0.01, 0.1),
        "citeseer": _gpr_gnn(67.63, 20, SPARSE, 0.01, 0.1),
        "pubmed": _gpr_gnn(85.07, 20, SPARSE, 0.05, 0.2),
        "chameleon": _gpr_gnn(67.48, 20, DENSE, 0.05, 1.0, weight_decay=0, propagation_dropout=0.7),
        "texas": _gpr_gnn(92.92, 20, DENSE, 0.05, 1.0),
        "cornell-2020": _gpr_gnn(91.36, 20, DENSE, 0.05, 0.9),
        "squirrel": _gpr_gnn(49.93, 10, DENSE, 0.05, 0.0, weight_decay=0, propagation_dropout=0.7),
        "computers": _gpr_gnn(82.90, 10, SPARSE, 0.05, 0.5, weight_decay=0),
        "photo": _gpr_gnn(91.93, 10, SPARSE, 0.01, 0.5, weight_decay=0),
    },
    "stack": {
        "cora": _stack(None, 3),
        "citeseer": _stack(None, 3),
        "wisconsin": _stack(None, 10),
        "actor": _stack(None, 3),
        "chameleon-filtered": _stack(46.3, 10),
        "squirrel-filtered": _stack(45.0, 10),
        "minesweeper": _stack(97.9, 10, "roc_auc"),
        "tolokers": _stack(85.9, 10, "roc_auc"),
        "photo": _stack(96.8, 3),
        "computers": _stack(94.0, 3),
        "lastfm": _stack(None, 3, train_size=0.05),
        "wikipedia-chameleon": _stack(None, 3, "r2"),
    },
}


class Row(NamedTuple):
    """One model to score on some (train, validation, test) splits."""

    model: str
    estimator: Any
    protocol: str
    splits: Sequence[tuple[Array, Array | None, Array]]
    published: float | None = None


def _gcn_rw_rows(data: Bunch, published: Published, seed: int) -> Iterator[Row]:
    splitter = StratifiedShuffleSplit(
        published.n_splits, train_size=published.train_size, random_state=seed
    )
    splits = [(train, None, test) for train, test in splitter.split(data.target, data.target)]
    public = [(data.train_index, None, data.test_index)] * published.n_splits
    models = {
        "GCN-RW": GCNRWClassifier(published.parameters["n_hidden"]),
        # The source gives no θ, so that one stays automatic.
        "GCN-RW, published formula": GCNRWClassifier(**published.parameters, hidden_bias=False),
    }
    for name, model in models.items():
        yield Row(name, model, f"stratified {published.train_size:.0%}", splits, published.accuracy)
    for name, model in models.items():
        yield Row(name, model, "public", public)


def _gpr_gnn_rows(data: Bunch, published: Published, seed: int) -> Iterator[Row]:
    accuracy, n_splits, train_size, validation_size, parameters, _ = published
    splitter = ClassBalancedSplit(
        n_splits, train_size=train_size, validation_size=validation_size, random_state=seed
    )
    splits = list(splitter.split_with_validation(data.target, data.target))
    protocol = f"balanced {100 * train_size:g}%/{100 * validation_size:g}%"
    yield Row("GPR-GNN", GPRGNNClassifier(**parameters), protocol, splits, accuracy)
    yield Row("GPR-GNN, no edges", GPRGNNClassifier(**parameters, n_hops=0), protocol, splits)
    yield Row("GCN-RW", GCNRWClassifier(), protocol, [(a, None, c) for a, _, c in splits])


def half_interval(scores: list[float]) -> float | None:
    """Half the width of Student's 95% confidence interval for the mean."""
    if len(scores) < 2:
        return None
    return float(stats.t.ppf(0.975, len(scores) - 1) * stats.sem(scores))


def _stack_rows(data: Bunch, published: Published, seed: int) -> Iterator[Row]:
    """The published splits where there are some. Validation labels stay unused."""
    splits: list[tuple[Array, Array | None, Array]]
    if "train_index" in data:
        protocol, splits = (
            "public",
            [(data.train_index, None, data.test_index)] * published.n_splits,
        )
    elif "train_masks" in data:
        masks = list(zip(data.train_masks, data.test_masks, strict=True))[: published.n_splits]
        protocol, splits = "published", [(a.nonzero()[0], None, b.nonzero()[0]) for a, b in masks]
    else:
        splitter = ShuffleSplit(
            published.n_splits, train_size=published.train_size, random_state=seed
        )
        protocol = f"random {published.train_size:.0%}"
        splits = [(train, None, test) for train, test in splitter.split(data.target)]
    stack = StackedGCNRWRegressor if published.scoring == "r2" else StackedGCNRWClassifier
    yield Row("Stacked GCN-RW", stack(), protocol, splits, published.accuracy)


def _score(row: Row, scoring: str, X: NodeSet, y: Array, index: int, seed: int) -> float:
    train, validation, test = row.splits[index]
    extra = {} if validation is None else {"X_val": X[validation], "y_val": y[validation]}
    model = clone(row.estimator).set_params(random_state=seed).fit(X[train], y[train], **extra)
    return 100 * float(get_scorer(scoring)(model, X[test], y[test]))


def node_rows(
    table: str,
    name: str,
    data: Bunch,
    *,
    n_splits: int | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: bool = False,
) -> list[Callable[[], Record]]:
    """For each row of one data set in one table, the function that measures it.

    Split i trains with the seed `seed` + i.
    """
    published = TABLES[table][name]
    published = published._replace(n_splits=n_splits or published.n_splits)
    X = data.nodes
    if table == "gpr_gnn":
        X = NodeFeatureTransformer(Normalizer("l1")).fit_transform(X)

    def measure(row: Row) -> Record:
        start = time.perf_counter()
        results = Parallel(n_jobs, return_as="generator")(
            delayed(_score)(row, published.scoring, X, data.target, index, seed + index)
            for index in range(len(row.splits))
        )
        title = f"{name}: {row.model}"
        scores = list(tqdm(results, title, len(row.splits), leave=False, disable=not progress))
        return {
            "table": table,
            "dataset": name,
            "model": row.model,
            "protocol": row.protocol,
            "scoring": published.scoring,
            "parameters": row.estimator.get_params(),
            "accuracies": scores,
            "mean": float(np.mean(scores)),
            "half_interval_95": half_interval(scores),
            "published": row.published,
            "seconds": time.perf_counter() - start,
        }

    rows = {"gcn_rw": _gcn_rw_rows, "gpr_gnn": _gpr_gnn_rows, "stack": _stack_rows}[table]
    return [partial(measure, row) for row in rows(data, published, seed)]
