"""The published tables of GCN-RW and GPR-GNN, measured beside their published figures."""

import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from sklearn.base import clone
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.preprocessing import Normalizer
from sklearn.utils import Bunch
from sklearn.utils.parallel import Parallel, delayed
from tqdm import tqdm

from skgraph._typing import Array, Record
from skgraph.graph import NodeSet
from skgraph.model_selection import ClassBalancedSplit
from skgraph.nodes import GCNRWClassifier, GPRGNNClassifier, NodeFeatureTransformer


class Published(NamedTuple):
    accuracy: float
    n_splits: int
    train_size: float
    validation_size: float
    parameters: dict[str, Any]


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
    accuracy, n_splits, train_size, validation_size, parameters = published
    splitter = ClassBalancedSplit(
        n_splits, train_size=train_size, validation_size=validation_size, random_state=seed
    )
    splits = list(splitter.split_with_validation(data.target, data.target))
    protocol = f"balanced {100 * train_size:g}%/{100 * validation_size:g}%"
    yield Row("GPR-GNN", GPRGNNClassifier(**parameters), protocol, splits, accuracy)
    yield Row("GPR-GNN, no edges", GPRGNNClassifier(**parameters, n_hops=0), protocol, splits)
    yield Row("GCN-RW", GCNRWClassifier(), protocol, [(a, None, c) for a, _, c in splits])


def _accuracy(estimator: Any, X: NodeSet, y: Array, split: Any, seed: int) -> float:
    train, validation, test = split
    extra = {} if validation is None else {"X_val": X[validation], "y_val": y[validation]}
    model = clone(estimator).set_params(random_state=seed).fit(X[train], y[train], **extra)
    return 100 * model.score(X[test], y[test])


def half_interval(scores: list[float]) -> float | None:
    """Half the width of Student's 95% confidence interval for the mean."""
    if len(scores) < 2:
        return None
    return float(stats.t.ppf(0.975, len(scores) - 1) * stats.sem(scores))


def run_nodes(
    table: str,
    name: str,
    data: Bunch,
    *,
    n_splits: int | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: bool = False,
) -> list[Record]:
    """The rows of one data set in one table. Split i trains with the seed `seed` + i."""
    published = TABLES[table][name]
    published = published._replace(n_splits=n_splits or published.n_splits)
    X, rows = data.nodes, _gcn_rw_rows
    if table == "gpr_gnn":
        X, rows = NodeFeatureTransformer(Normalizer("l1")).fit_transform(X), _gpr_gnn_rows
    records = []
    for row in rows(data, published, seed):
        start = time.perf_counter()
        results = Parallel(n_jobs, return_as="generator")(
            delayed(_accuracy)(row.estimator, X, data.target, split, seed + index)
            for index, split in enumerate(row.splits)
        )
        title = f"{name}: {row.model}"
        scores = list(tqdm(results, title, len(row.splits), leave=False, disable=not progress))
        records.append(
            {
                "table": table,
                "dataset": name,
                "model": row.model,
                "protocol": row.protocol,
                "parameters": row.estimator.get_params(),
                "accuracies": scores,
                "mean": float(np.mean(scores)),
                "half_interval_95": half_interval(scores),
                "published": row.published,
                "seconds": time.perf_counter() - start,
            }
        )
    return records
