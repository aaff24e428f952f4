"""What both node classifiers promise."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from samples import CLASSIFIERS
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import parametrize_with_checks

from skgraph import GCNRWClassifier, GPRGNNClassifier, Graph
from skgraph.datasets import make_csbm

X, Y = make_csbm(300, n_classes=3, random_state=0)
A, F = X.graph.adjacency, X.features


@pytest.fixture(params=CLASSIFIERS)
def model(request):
    return CLASSIFIERS[request.param]()


def scores(model, nodes):
    return getattr(model, "predict_proba", getattr(model, "decision_function", None))(nodes)


def expected_failures(estimator):
    if isinstance(estimator, GPRGNNClassifier):
        reason = "dropout and the held-out nodes are drawn row by row"
    elif estimator.alpha == "auto":
        reason = "two equal rows of a plain matrix are two nodes, each of which is left out alone"
    else:
        return {}
    return {f"check_sample_weight_equivalence_on_{d}_data": reason for d in ("dense", "sparse")}


@parametrize_with_checks(
    [GCNRWClassifier(100), GCNRWClassifier(100, alpha=0.1), GPRGNNClassifier(max_iter=100)],
    expected_failed_checks=expected_failures,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_edges_and_unlabelled_neighbours_count(model):
    accuracy = model.fit(X[:100], Y[:100]).score(X[100:], Y[100:])
    fitted = scores(model, X[:100])
    blanked = X.graph.with_node_features(np.r_[F[:100], 0 * F[100:]]).nodes
    assert np.abs(scores(model, blanked[:100]) - fitted).max() > 0.1
    edgeless = Graph(0 * A, node_features=F).nodes
    assert accuracy > model.fit(edgeless[:100], Y[:100]).score(edgeless[100:], Y[100:]) + 0.25


def test_no_hops_ignores_the_edges(model):
    model.set_params(n_hops=0).fit(X[:100], Y[:100])
    assert_allclose(scores(model, X), scores(model, F), atol=1e-5)


def test_another_and_an_enlarged_graph(model):
    model.fit(X[:100], Y[:100])
    order = np.random.default_rng(0).permutation(300)
    enlarged = Graph(sp.block_diag([A, A[order][:, order]]), node_features=np.r_[F, F[order]])
    expected = scores(model, X)
    assert_allclose(scores(model, enlarged.nodes), np.r_[expected, expected[order]], atol=1e-4)
    assert_allclose(scores(model, X[[7, 3, 7]]), expected[[7, 3, 7]], atol=1e-4)


def test_a_directed_graph_takes_the_larger_weight(model):
    lopsided = Graph(sp.triu(A) + 0.1 * sp.tril(A), node_features=F).nodes
    assert_array_equal(scores(model.fit(lopsided, Y), lopsided), scores(model.fit(X, Y), X))


@pytest.mark.parametrize("container", [sp.coo_matrix, pd.DataFrame, np.float64])
def test_the_form_of_the_features_does_not_matter(model, container):
    other = X.graph.with_node_features(container(F)).nodes
    assert_allclose(scores(model.fit(other, Y), other), scores(model.fit(X, Y), X), atol=2e-3)


def test_a_graph_without_features(model):
    bare = Graph(A).nodes
    assert model.fit(bare[:150], Y[:150]).score(Graph(A).nodes[150:], Y[150:]) > 0.85
    with pytest.raises(ValueError, match="only that graph"):
        model.predict(Graph(2 * A).nodes)
    with pytest.raises(ValueError, match="no node features"):
        model.fit(X, Y).predict(bare)


def test_string_classes_and_a_partly_labelled_graph(model):
    nodes = Graph(A, node_features=F, node_ids=[f"n{i}" for i in range(300)]).nodes
    names = pd.Series(np.array(["ant", "bee", "cat"])[Y], index=nodes.ids)
    known = names.sample(100, random_state=0)
    unknown = nodes.drop(known.index)
    assert model.fit(nodes.loc[known.index], known).score(unknown, names[unknown.ids]) > 0.9


def test_minus_one_is_a_class_with_a_warning(model):
    with pytest.warns(UserWarning, match="-1, which is learned as a class"):
        assert -1 in model.fit(X, Y - 1).predict(X)
    assert model.fit(X, np.where(Y == 0, -1, 1)).classes_.tolist() == [-1, 1]


def test_class_weights_are_sample_weights(model):
    rows = np.flatnonzero((Y > 0) | (np.arange(300) < 60))
    nodes, y = X[rows], Y[rows]
    if isinstance(model, GPRGNNClassifier):
        model.set_params(early_stopping=False)
    balanced = len(y) / (3 * np.bincount(y))
    by_sample = scores(clone(model).fit(nodes, y, balanced[y]), X)
    assert np.abs(by_sample - scores(model.fit(nodes, y), X)).max() > 0.05
    for class_weight in ("balanced", dict(enumerate(balanced))):
        by_class = scores(model.set_params(class_weight=class_weight).fit(nodes, y), X)
        assert_allclose(by_class, by_sample, atol=1e-4)


def test_a_zero_weight_hides_a_label(model):
    hidden = scores(model.fit(X, np.r_[Y[:100], [0] * 200], np.arange(300) < 100), X)
    assert_allclose(hidden, scores(model.fit(X[:100], Y[:100]), X), atol=1e-6)


def test_a_second_fit_keeps_nothing_and_pickles(model):
    expected = scores(clone(model).fit(X, Y), X)
    model.fit(pd.DataFrame({"only": F[:, 0]}), Y == 0).fit(X, Y)
    assert not hasattr(model, "feature_names_in_")
    assert_array_equal(scores(pickle.loads(pickle.dumps(model)), X), expected)
    with pytest.raises(ValueError, match="one class"):
        model.fit(X, np.zeros(300))
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_without_a_seed_it_follows_numpy_s(model):
    def fitted(seed):
        np.random.seed(seed)  # noqa: NPY002
        return scores(model.set_params(random_state=None).fit(X, Y), X)

    assert_array_equal(fitted(0), fitted(0))
    assert not np.array_equal(fitted(0), fitted(1))


def test_a_plain_array_after_a_fit_with_edges_warns(model):
    with pytest.warns(UserWarning, match="fitted on a graph with edges"):
        model.fit(X, Y).predict(F)


def test_a_few_nodes_get_the_scores_that_they_get_among_all(model):
    nodes, y = make_csbm(5000, mean_degree=1, random_state=0)
    whole = scores(model.fit(nodes[:100], y[:100]), nodes)
    for rows in ([4000], [9, 3, 9, 77]):
        assert_allclose(scores(model, nodes[rows]), whole[rows], atol=1e-4)


def test_constant_features_and_a_one_node_graph_give_finite_scores(model):
    model.fit(Graph(0 * A, node_features=np.ones((300, 2))).nodes, Y)
    assert np.isfinite(scores(model, Graph([[0]], node_features=[[1, 2]]).nodes)).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X.graph, Y), "graph.nodes"),
        ((nx.path_graph(3), Y[:3]), "from_networkx"),
        ((X[:0], []), "no nodes"),
        ((X, Y[:-1]), "inconsistent numbers"),
        ((X, np.where(Y == 0, np.nan, Y)), "only the labelled nodes"),
        ((X, Y, -np.ones(300)), "sample_weight"),
    ],
)
def test_bad_input_is_named(model, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        model.fit(*arguments)


@pytest.mark.parametrize(
    ("estimator", "name", "value"),
    [
        (GCNRWClassifier, "n_hidden", 0),
        (GCNRWClassifier, "n_hops", -1),
        (GCNRWClassifier, "alpha", 0),
        (GCNRWClassifier, "alpha", []),
        (GCNRWClassifier, "alpha", [1, np.nan]),
        (GCNRWClassifier, "weight_scale", "auto"),
        (GCNRWClassifier, "class_weight", {0: -1}),
        (GPRGNNClassifier, "init", "ws"),
        (GPRGNNClassifier, "init", [1, 2]),
        (GPRGNNClassifier, "init_alpha", 2),
        (GPRGNNClassifier, "dropout", 1),
        (GPRGNNClassifier, "learning_rate", 0),
        (GPRGNNClassifier, "max_iter", 0),
        (GPRGNNClassifier, "validation_fraction", 1),
    ],
)
def test_a_parameter_out_of_range_is_named(estimator, name, value):
    with pytest.raises(ValueError, match=name):
        estimator(**{name: value}).fit(X, Y)
