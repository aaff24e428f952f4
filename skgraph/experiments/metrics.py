"""What is measured of a Gram matrix: its error, its spectrum, and what can be learned from it."""

from collections.abc import Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import KernelPCA
from sklearn.dummy import DummyRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    RepeatedStratifiedKFold,
    StratifiedKFold,
    cross_validate,
)
from sklearn.svm import SVC

from skgraph._typing import Array, Record

# An eigenvalue below this share of the largest is negative beyond rounding error.
NEGATIVE = -1e-10


def gram_errors(gram: Array, reference: Array) -> Record:
    """Relative errors leave out the entries where the reference is zero."""
    difference, diagonal = np.abs(gram - reference), np.eye(len(gram), dtype=bool)
    errors: Record = {
        "relative_frobenius": float(np.linalg.norm(difference) / np.linalg.norm(reference))
    }
    for part, mask in (
        ("all", diagonal | True),
        ("diagonal", diagonal),
        ("off_diagonal", ~diagonal),
    ):
        nonzero = mask & (reference != 0)
        kinds = {
            "absolute": difference[mask],
            "relative": difference[nonzero] / np.abs(reference[nonzero]),
        }
        errors[part] = {
            f"{summary}_{kind}": float(getattr(values, summary)()) if values.size else None
            for kind, values in kinds.items()
            for summary in ("mean", "max")
        }
    return errors


def spectrum(gram: Array) -> Record:
    values = np.linalg.eigvalsh(gram)
    n_negative = int((values < NEGATIVE * np.abs(values).max()).sum())
    return {"min_eigenvalue": float(values[0]), "n_negative": n_negative}


def normalized(gram: Array) -> Array:
    if not (positive := gram.diagonal() > 0).all():
        raise ValueError(f"Graph {positive.argmin()} has no positive K(G, G) to normalise by.")
    norms = np.sqrt(gram.diagonal())
    return gram / np.outer(norms, norms)


def _smallest_class(y: Array) -> int:
    return int(np.unique(y, return_counts=True)[1].min())


def svm_accuracy(
    gram: Array,
    y: Array,
    c_values: Sequence[float],
    n_splits: int,
    inner_splits: int,
    n_repeats: int,
    seed: int,
) -> Record:
    """Nested cross-validation, with fewer folds where a class is too small for them."""
    n_splits = min(n_splits, _smallest_class(y))
    outer = RepeatedStratifiedKFold(n_splits=n_splits, n_repeats=n_repeats, random_state=seed)
    scores, chosen = [], []
    for train, test in outer.split(y, y):
        model = SVC(kernel="precomputed", C=c_values[0])
        if (n_inner := min(inner_splits, _smallest_class(y[train]))) > 1:
            inner = StratifiedKFold(n_inner, shuffle=True, random_state=seed)
            model = GridSearchCV(model, {"C": list(c_values)}, cv=inner, error_score="raise")
        model.fit(gram[np.ix_(train, train)], y[train])
        scores.append(100 * model.score(gram[np.ix_(test, train)], y[test]))
        chosen.append(getattr(model, "best_estimator_", model).C)
    summary = {"mean": float(np.mean(scores)), "std": float(np.std(scores))}
    return summary | {"accuracies": scores, "c_values": chosen, "n_splits": n_splits}


def cluster_scores(gram: Array, y: Array, n_clusters: int, n_init: int, seed: int) -> Record:
    """Kernel k-means is k-means on all of the kernel's principal components."""
    points = KernelPCA(kernel="precomputed").fit_transform(gram)
    if not points.shape[1]:
        raise ValueError("The Gram matrix is constant, so there is nothing to cluster.")
    clusters = KMeans(n_clusters, n_init=n_init, random_state=seed).fit_predict(points)
    return {
        "nmi": normalized_mutual_info_score(y, clusters),
        "ari": adjusted_rand_score(y, clusters),
    }


def regression_errors(
    gram: Array | None,
    y: Array,
    noises: Sequence[float],
    n_splits: int,
    inner_splits: int,
    seed: int,
) -> Record:
    """Cross-validated errors of the Gaussian-process mean, or without a Gram of the plain mean.

    That mean is kernel ridge regression with the noise variance as its penalty. A constant in
    the kernel stands for the unknown mean of y.
    """
    outer, inner = (
        KFold(count, shuffle=True, random_state=seed) for count in (n_splits, inner_splits)
    )
    scoring = {"rmse": "neg_root_mean_squared_error", "mae": "neg_mean_absolute_error"}
    model, X = DummyRegressor(), y
    if gram is not None:
        process, X = KernelRidge(kernel="precomputed"), gram / gram.diagonal().mean() + 1
        model = GridSearchCV(process, {"alpha": list(noises)}, scoring=scoring["rmse"], cv=inner)
    scores = cross_validate(model, X, y, cv=outer, scoring=scoring, error_score="raise")
    return {name: -float(scores[f"test_{name}"].mean()) for name in scoring}
