"""Where data has names, they decide; where two readings differ, it is refused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline

from skgraph import (
    GCNRWClassifier,
    GPRGNNClassifier,
    Graph,
    NeighborhoodFeatures,
    StackedGCNRWClassifier,
    StackedGCNRWRegressor,
)
from skgraph.datasets import make_csbm

X, Y = make_csbm(60, n_features=3, feature_signal=2, random_state=0)
IDS = {"text": [f"n{node}" for node in range(60)], "numbers": list(range(500, 320, -3))}
MODELS = [
    GCNRWClassifier(20, random_state=0),
    GPRGNNClassifier(4, max_iter=10, random_state=0),
    StackedGCNRWClassifier(10, random_state=0),
    StackedGCNRWRegressor(10, random_state=0),
]


def named(kind):
    return Graph(X.graph.adjacency, node_features=X.features, node_ids=IDS[kind]).nodes


@pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)
@pytest.mark.parametrize("kind", IDS)
@pytest.mark.parametrize("seed", range(3))
def test_shuffling_the_rows_of_every_named_input_changes_nothing(model, kind, seed):
    ids, rng = IDS[kind], np.random.default_rng(seed)

    def run(shuffle):
        def series(values, rows=slice(None)):
            return shuffle(pd.Series(values, ids).iloc[rows])

        adjacency = shuffle(shuffle(pd.DataFrame(X.graph.adjacency.toarray(), ids, ids)).T)
        features, labels = shuffle(pd.DataFrame(X.features, ids)), series(Y)
        graph = Graph(adjacency, node_features=features, node_labels=labels, node_ids=ids)
        train, others = graph.nodes[series(np.arange(60) < 40)], graph.nodes[40:]
        extra = {"X_val": others, "y_val": series(Y, slice(40, None))}
        weights = series(np.linspace(1, 3, 60), slice(40))
        model.fit(train, series(Y, slice(40)), weights, **extra if "GPR" in repr(model) else {})
        score = model.score(graph.nodes, series(Y), series(np.arange(60.0)))
        output = getattr(model, "predict_proba", getattr(model, "decision_function", model.predict))
        return np.r_[np.ravel(output(graph.nodes)), score, graph.node_labels.astype(int)]

    assert_allclose(run(lambda table: table.iloc[rng.permutation(len(table))]), run(lambda t: t))


@pytest.mark.parametrize("kind", IDS)
@pytest.mark.parametrize(
    "model",
    [MODELS[0], make_pipeline(NeighborhoodFeatures(), LogisticRegression())],
    ids=["own", "theirs"],
)
def test_cross_validation_takes_any_index_that_agrees_and_refuses_another_order(model, kind):
    def run(y):
        search = GridSearchCV(
            model, {}, cv=KFold(2, shuffle=True, random_state=0), error_score="raise"
        )
        return cross_val_score(search, named(kind), y, cv=3, error_score="raise")

    assert_allclose(run(pd.Series(Y, IDS[kind])), run(Y))
    assert_allclose(run(pd.Series(Y)), run(Y))
    with pytest.raises(ValueError, match=r"another order.*X.loc\[y.index\]"):
        run(pd.Series(Y, IDS[kind]).sample(frac=1, random_state=0))


def test_row_numbers_that_a_split_has_shuffled_are_no_ids():
    nodes, _, y, _ = train_test_split(X, pd.Series(Y), random_state=0)
    assert MODELS[0].fit(nodes, y).score(X, Y) > 0.9
    with pytest.raises(ValueError, match="unclear whether it names them"):
        MODELS[0].fit(X, pd.Series(Y)[::-1])


def test_ids_that_differ_only_in_type():
    with pytest.raises(ValueError, match="only in its type"):
        MODELS[0].fit(named("numbers"), pd.Series(Y, map(str, IDS["numbers"]))[::-1])
    with pytest.raises(ValueError, match="only in its type"):
        Graph.from_edges([(1, "2"), (2, "x")])
    with pytest.raises(ValueError, match="only in its type"):
        Graph.from_edges([("5", "7")], node_features=pd.DataFrame({"a": [1, 2]}, [7, 5]))
    with pytest.raises(KeyError, match="of another type"):
        named("numbers").loc[["500"]]


def test_zeros_and_ones_could_be_a_mask_or_positions():
    with pytest.raises(ValueError, match="a mask or positions"):
        X[Y]
    assert X[[0, 1, 1]].indices.tolist() == [0, 1, 1]


def test_an_adjacency_table_whose_columns_are_other_nodes():
    with pytest.raises(ValueError, match="different nodes.*reindex"):
        Graph(pd.DataFrame(np.eye(2), ["a", "b"], ["b", "c"]))
