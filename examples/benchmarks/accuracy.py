"""SVM accuracy on the TU data sets: 5 stratified folds, with all choices made on 3 inner ones."""

from collections.abc import Iterable
from typing import Any

import grakel
import numpy as np
from _graph_peers import for_grakel
from _measure import C_VALUES, INNER, OUTER, row, run, svm_accuracy
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, ParameterGrid, cross_val_score, cross_validate
from sklearn.svm import SVC

from skgraph import GVoysKernel, MCRWKernel
from skgraph.datasets import fetch_tu

GRID = ParameterGrid({"wl_iterations": [0, 1, 2, 3], "decay": [0.25, 0.5, 0.75]})
SUBTREE_HEIGHTS = [1, 2, 3, 4, 5]
# Rounds and the accuracy that they must reach. The rounds were picked on the test folds, so
# these figures check the code and estimate nothing.
FLOORS = {
    "MUTAG": (0, 82),
    "PTC_MR": (2, 58),
    "ENZYMES": (2, 48),
    "PROTEINS": (0, 72),
    "DD": (0, 76),
    "AIDS": (0, 94.5),
    "IMDB-BINARY": (0, 72),
    "NCI1": (3, 82.5),
}


def tuned_scores(grams: Iterable[Any], y: Any) -> Any:
    """In each outer fold, the test score of the Gram and C that the inner folds like best.

    No entry of a Gram depends on a third graph or on y, so one Gram serves every fold.
    """
    search = GridSearchCV(SVC(kernel="precomputed"), {"C": C_VALUES}, cv=INNER)
    runs = [cross_validate(search, K, y, cv=OUTER, return_estimator=True, n_jobs=-1) for K in grams]
    inner = np.array([[fitted.best_score_ for fitted in run["estimator"]] for run in runs])
    outer = np.array([run["test_score"] for run in runs])
    return outer[inner.argmax(axis=0), np.arange(OUTER.n_splits)]


def tuned() -> None:
    """Mean and standard deviation over the outer folds, in percent."""
    row("", "MCRWKernel", "GVoysKernel", "WL subtree", "majority")
    for name in FLOORS:
        data = fetch_tu(name)
        graphs, y = data.graphs, data.target
        scores = [
            tuned_scores((kernel(**p, random_state=0).fit_transform(graphs) for p in GRID), y)
            for kernel in (MCRWKernel, GVoysKernel)
        ]
        items = list(map(for_grakel, graphs))
        subtrees = (grakel.WeisfeilerLehman(n_iter=h, normalize=True) for h in SUBTREE_HEIGHTS)
        scores.append(tuned_scores((kernel.fit_transform(items) for kernel in subtrees), y))
        scores.append(cross_val_score(DummyClassifier(), y, y, cv=OUTER))
        row(name, *(f"{100 * folds.mean():.1f} ± {100 * folds.std():.1f}" for folds in scores))


def floors() -> None:
    """A check of MCRWKernel at fixed rounds, and not figures to publish."""
    row("", "wl_iterations", "floor %", "accuracy %")
    missed = []
    for name, (rounds, floor) in FLOORS.items():
        data = fetch_tu(name)
        gram = MCRWKernel(wl_iterations=rounds, random_state=0).fit_transform(data.graphs)
        accuracy = svm_accuracy(gram, data.target)
        row(name, rounds, floor, accuracy)
        missed += [name] * bool(accuracy < floor)
    if missed:
        raise SystemExit(f"Below the floor: {', '.join(missed)}")


if __name__ == "__main__":
    run(__doc__, [tuned, floors])
