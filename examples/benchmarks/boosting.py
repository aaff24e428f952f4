"""NeighborhoodFeatures into scikit-learn's default gradient boosting."""

from typing import Any

import numpy as np
from _measure import row, run
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline

from skgraph import NeighborhoodFeatures, NodeFeatureTransformer
from skgraph.datasets import fetch_nodes


def _scores(data: Any, before: list[Any], last: Any, **options: Any) -> list[float]:
    models = [make_pipeline(*before, NeighborhoodFeatures(n_hops), last) for n_hops in (2, 0)]
    return [100 * cross_val_score(m, data.nodes, data.target, **options).mean() for m in models]


def accuracy() -> None:
    """ROC AUC on the ten published splits; R² on three random ones with 60% for training."""
    row("", "default %", "n_hops=0 %")
    for name in ("minesweeper", "tolokers"):
        data = fetch_nodes(name)
        masks = zip(data.train_masks, data.test_masks, strict=True)
        splits = [(np.flatnonzero(train), np.flatnonzero(test)) for train, test in masks]
        last = HistGradientBoostingClassifier(random_state=0)
        row(name, *_scores(data, [], last, cv=splits, scoring="roc_auc"))
    reduce = NodeFeatureTransformer(TruncatedSVD(32, random_state=0))
    last, name = HistGradientBoostingRegressor(random_state=0), "wikipedia-chameleon"
    splits = ShuffleSplit(3, train_size=0.6, random_state=0)
    row(name, *_scores(fetch_nodes(name), [reduce], last, cv=splits))


if __name__ == "__main__":
    run(__doc__, [accuracy])
