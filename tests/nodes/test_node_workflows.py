import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from samples import CLASSIFIERS
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.experimental import enable_halving_search_cv  # noqa: F401
from sklearn.model_selection import (
    GridSearchCV,
    HalvingGridSearchCV,
    StratifiedKFold,
    cross_val_score,
    learning_curve,
    train_test_split,
)
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, OneHotEncoder, StandardScaler

from skgraph import GCNRWClassifier, GPRGNNClassifier, Graph, NodeFeatureTransformer, NodeSet
from skgraph.datasets import make_csbm
from skgraph.model_selection import ClassBalancedSplit

X, Y = make_csbm(300, n_classes=3, random_state=0)
GCN, GPR = (make() for make in CLASSIFIERS.values())


@pytest.mark.parametrize(
    "model",
    [
        GridSearchCV(
            GPR,
            {"n_hops": [0, 2]},
            cv=ClassBalancedSplit(2, train_size=0.5, validation_size=0, random_state=0),
        ),
        HalvingGridSearchCV(GCN, {"n_hops": [0, 1, 2]}, cv=2, factor=2, random_state=0),
        CalibratedClassifierCV(GCN, cv=2),
        VotingClassifier([("gcn", GCN), ("gpr", GPR)]),
        StackingClassifier([("gcn", GCN), ("gpr", GPR)], cv=2),
        OneVsRestClassifier(GCN),
    ],
    ids=lambda model: type(model).__name__,
)
def test_meta_estimators_keep_the_edges(model):
    X_train, X_test, y_train, y_test = train_test_split(X, Y, random_state=0)
    assert model.fit(X_train, y_train).score(X_test, y_test) > 0.9


def test_a_learning_curve_of_a_cached_pipeline(tmp_path):
    model = make_pipeline(NodeFeatureTransformer(StandardScaler()), GCN, memory=str(tmp_path))
    assert learning_curve(model, X, Y, train_sizes=[0.5, 1], cv=2)[2].min() > 0.9


def test_the_transformer_fits_on_the_rows_and_transforms_the_graph():
    step = NodeFeatureTransformer(StandardScaler(copy=False)).set_output(transform="pandas")
    before = X.features
    result = step.fit_transform(X[:50])
    assert isinstance(result, NodeSet)
    assert_array_equal(result.indices, np.arange(50))
    assert_allclose(result.graph.node_features, StandardScaler().fit(before[:50]).transform(before))
    assert result.graph.with_node_features(before) == X.graph
    with pytest.raises(ValueError, match="no node features"):
        step.fit(Graph([[0]]).nodes)


@pytest.mark.parametrize("output", ["default", "pandas"])
def test_a_table_of_mixed_columns(output):
    table = pd.DataFrame({"size": X.features[:, 0], "town": np.array(["a", "b", "c"])[Y]})
    nodes = Graph(X.graph.adjacency, node_features=table, node_ids=range(1000, 1300)).nodes
    columns = make_column_transformer(
        (OneHotEncoder(sparse_output=False), ["town"]), remainder="passthrough"
    ).set_output(transform=output)
    assert (
        cross_val_score(make_pipeline(NodeFeatureTransformer(columns), GCN), nodes, Y).mean() > 0.95
    )


def test_class_balanced_splits():
    y = np.repeat(["a", "b", "c"], [70, 25, 5])
    splitter = ClassBalancedSplit(3, train_size=0.3, validation_size=0.2, random_state=0)
    splits = list(splitter.split_with_validation(y, y))
    for (train, validation, test), pair in zip(splits, splitter.split(y, y), strict=True):
        assert np.unique(y[train], return_counts=True)[1].tolist() == [10, 10, 5]
        assert len(validation) == 20
        assert sorted([*train, *validation, *test]) == list(range(100))
        assert_array_equal(np.concatenate(pair), np.r_[train, test])
    assert len({tuple(train) for train, _, _ in splits}) == splitter.get_n_splits() == 3


@pytest.mark.parametrize(
    ("sizes", "y", "message"),
    [
        ((0.001, 0), Y, "takes no node"),
        ((0.6, 0.4), Y, "no test nodes"),
        ((0.5, 0), None, "classes"),
    ],
)
def test_an_impossible_split_is_refused(sizes, y, message):
    with pytest.raises(ValueError, match=message):
        next(ClassBalancedSplit(train_size=sizes[0], validation_size=sizes[1]).split(X, y))


def public_accuracy(cora, estimator, nodes, **validation):
    train, test = ((nodes[rows], cora.target[rows]) for rows in (cora.train_index, cora.test_index))
    return np.mean(
        [estimator(random_state=s).fit(*train, **validation).score(*test) for s in range(3)]
    )


def test_gcn_rw_on_the_public_split_of_cora(cora):
    assert public_accuracy(cora, GCNRWClassifier, cora.nodes) >= 0.805


def test_gpr_gnn_on_the_public_split_of_cora(cora):
    nodes = NodeFeatureTransformer(Normalizer("l1")).fit_transform(cora.nodes)
    validation = {"X_val": nodes[cora.val_index], "y_val": cora.target[cora.val_index]}
    assert public_accuracy(cora, GPRGNNClassifier, nodes, **validation) >= 0.825


def test_a_nested_search_on_cora_with_two_workers(cora):
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(
        GCNRWClassifier(1000, random_state=0), {"n_hops": [1, 2]}, cv=folds, n_jobs=2
    )
    assert cross_val_score(search, cora.nodes, cora.target, cv=folds).mean() >= 0.85
