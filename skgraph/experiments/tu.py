"""Classification, clustering and regression on TU data sets."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import numpy as np

from skgraph._typing import Array, Record
from skgraph.experiments import metrics
from skgraph.experiments.comparison import compare, describe
from skgraph.experiments.methods import Settings, budget_of, run_methods
from skgraph.experiments.selection import find_tu, has_classes, select_graphs


class Task(NamedTuple):
    name: str
    graphs: Any
    y: Array
    indices: Array
    settings: Settings
    seconds: float

    def content_hash(self) -> str:
        return joblib.hash([self.y, *((hash(graph), graph.node_features) for graph in self.graphs)])

    def describe(self) -> Record:
        return {
            "dataset": self.name,
            "indices": self.indices.tolist(),
            "preparation_seconds": self.seconds,
        }


def load_task(
    name: str,
    root: Path,
    max_nodes: int | None,
    max_graphs: int | None,
    target: str | None,
    settings: Settings,
) -> Task:
    """Choose the graphs, which must have the `target`: "classes", "numbers" or None."""
    start = time.perf_counter()
    data = find_tu(name, root)
    try:
        if target == "classes" and not has_classes(data):
            raise ValueError("It has no single column of classes; try `skgraph regress`.")
        if target == "numbers" and data.target is None:
            raise ValueError("It has no graph attributes or labels to predict.")
        stratify = target == "classes" or (
            target is None and bool(max_graphs) and has_classes(data)
        )
        indices = select_graphs(data, max_nodes, max_graphs, stratify, settings.seed)
        settings = settings.fitted_to(data.graphs[indices])
        for method in settings.methods:
            budget_of(method, settings)  # so that a bad budget fails before any data set runs
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from error
    y = np.empty(0) if data.target is None else data.target[indices]
    return Task(name, data.graphs[indices], y, indices, settings, time.perf_counter() - start)


def _for_learning(gram: Array, normalize: bool) -> Array:
    return metrics.normalized(gram) if normalize else gram


def classify(
    task: Task, *, normalize: bool, skip_svm: bool, check_psd: bool, **folds: Any
) -> tuple[Record, dict[str, Array]]:
    def score(gram: Array) -> Record:
        record = {"psd": metrics.spectrum(gram)} if check_psd else {}
        if not skip_svm:
            gram = _for_learning(gram, normalize)
            record["svm"] = metrics.svm_accuracy(gram, task.y, **folds, seed=task.settings.seed)
        return record

    return compare(task.graphs, task.settings, score)


def cluster(
    task: Task, *, normalize: bool, n_clusters: int | None, n_init: int
) -> tuple[Record, dict[str, Array]]:
    count, seed = n_clusters or len(np.unique(task.y)), task.settings.seed
    if count > len(task.y):
        raise ValueError(f"{task.name}: --n-clusters exceeds the {len(task.y)} graphs.")

    def score(gram: Array) -> Record:
        return metrics.cluster_scores(_for_learning(gram, normalize), task.y, count, n_init, seed)

    records, grams = run_methods(task.graphs, task.settings, score)
    return describe(task.graphs, task.settings) | {"n_clusters": count, "methods": records}, grams


def regress(
    task: Task, *, normalize: bool, noise_values: Sequence[float], n_splits: int, inner_splits: int
) -> tuple[Record, dict[str, Array]]:
    def errors(gram: Array | None) -> Record:
        seed = task.settings.seed
        return metrics.regression_errors(gram, task.y, noise_values, n_splits, inner_splits, seed)

    result = describe(task.graphs, task.settings) | {"baseline": errors(None)}
    records, grams = run_methods(
        task.graphs, task.settings, lambda gram: errors(_for_learning(gram, normalize))
    )
    return result | {"methods": records}, grams
