"""WalkProfileKernel, untuned, against tuned WL-OA and Morgan fingerprints."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import grakel
import numpy as np
from _graph_peers import for_grakel, molecules, morgan_gram, wl_oa_grams
from _measure import row, run, timed
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.svm import SVC, SVR
from sklearn.utils.parallel import Parallel, delayed

from skgraph import Graph, MCRWKernel, WalkProfileKernel
from skgraph.datasets import fetch_tu

TU_SETS = ["MUTAG", "PTC_MR", "ENZYMES", "PROTEINS", "BZR", "DHFR", "IMDB-BINARY", "AIDS"]
TU_SETS += ["Letter-high", "DD", "NCI1"]
# These were not in view when the kernel was designed.
FURTHER_SETS = ["Mutagenicity", "Cuneiform"]
RMSE = "neg_root_mean_squared_error"


def _cut(grams: Iterable[Any], train: Any, test: Any, seed: int) -> list[tuple[Any, Any]]:
    return [(gram[np.ix_(train, train)], gram[np.ix_(test, train)]) for gram in grams]


def _profile(graphs: Any, train: Any, test: Any, seed: int) -> list[tuple[Any, Any]]:
    """Fitted in each fold, since the feature view learns from the fitted nodes."""
    kernel = WalkProfileKernel(random_state=seed)
    return [(kernel.fit_transform(graphs[train]), kernel.transform(graphs[test]))]


def _score(candidates: Callable[..., Any], y: Any, scoring: str) -> float:
    """The mean over 5 outer folds; 3 inner ones choose C and one of the candidate Grams."""
    folds, model = (KFold, SVR) if scoring == RMSE else (StratifiedKFold, SVC)

    def fold(train: Any, test: Any, seed: int) -> float:
        inner, results = folds(3, shuffle=True, random_state=seed), []
        for fitted, new in candidates(train, test, seed):
            grid = {"C": [0.1, 1, 10, 100]}
            search = GridSearchCV(model(kernel="precomputed"), grid, scoring=scoring, cv=inner)
            results.append((search.fit(fitted, y[train]).best_score_, search.score(new, y[test])))
        return max(results, key=lambda result: result[0])[1]

    scores = Parallel(-1, prefer="threads")(
        delayed(fold)(train, test, seed)
        for seed in range(3 if len(y) < 1600 else 1)
        for train, test in folds(5, shuffle=True, random_state=seed).split(y, y)
    )
    return float(np.mean(scores)) * (-1 if scoring == RMSE else 100)


def _compare(name: str, graphs: Any, y: Any, scoring: str, *others: Any) -> None:
    peers = [list(wl_oa_grams(graphs, 5)), *([gram] for gram in others)]
    methods = [partial(_profile, graphs), *(partial(_cut, grams) for grams in peers)]
    row(name, len(y), *(_score(method, y, scoring) for method in methods))


def accuracy() -> None:
    """Accuracy in percent; for BACE the ROC AUC, and for ESOL the RMSE."""
    mutag = fetch_tu("MUTAG").graphs
    peer = grakel.WeisfeilerLehmanOptimalAssignment(n_iter=3, normalize=True)
    theirs = peer.fit_transform(list(map(for_grakel, mutag)))
    np.testing.assert_allclose(list(wl_oa_grams(mutag, 3))[-1], theirs)
    print("This script's WL-OA equals GraKeL's on MUTAG.")
    row("", "graphs", "walk profile", "WL-OA", "Morgan")
    for name in TU_SETS + FURTHER_SETS:
        data = fetch_tu(name)
        _compare(name, data.graphs, data.target, "accuracy")
    for name, scoring in (("bace", "roc_auc"), ("esol", RMSE)):
        mols, y = molecules(name)
        graphs = np.array(list(map(Graph.from_rdkit, mols)))
        _compare(name.upper(), graphs, y, scoring, morgan_gram(mols))


def speed() -> None:
    """Whole Gram matrices, with two threads."""
    profile = WalkProfileKernel(random_state=0, n_jobs=2)
    sampled = MCRWKernel(wl_iterations=3, random_state=0, n_jobs=2)
    row("", "seconds", "times faster", "accuracy %")
    for name, peer, kernels in (
        ("NCI1", grakel.WeisfeilerLehman, [profile, sampled]),
        ("ENZYMES", grakel.WeisfeilerLehmanOptimalAssignment, [profile]),
    ):
        data = fetch_tu(name)
        items = list(map(for_grakel, data.graphs))
        # GraKeL gets whichever of one and two workers is faster for it.
        runs = [
            timed(partial(peer(n_iter=3, normalize=True, n_jobs=n_jobs).fit_transform, items), 3)
            for n_jobs in (None, 2)
        ]
        slow, gram = min(runs, key=lambda result: result[0])
        results = {f"GraKeL {peer.__name__}": (slow, gram)} | {
            type(kernel).__name__: timed(partial(kernel.fit_transform, data.graphs), 7)
            for kernel in kernels
        }
        for title, (seconds, gram) in results.items():
            score = _score(partial(_cut, [gram]), data.target, "accuracy")
            row(f"{name}, {title}"[:46], seconds, slow / seconds, score)


if __name__ == "__main__":
    run(__doc__, [accuracy, speed])
