"""The stacked classifier and regressor."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from oracles import smoother
from scipy.special import expit
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from skgraph import Graph, NodeFeatureTransformer, StackedGCNRWClassifier, StackedGCNRWRegressor
from skgraph._compiled import stream
from skgraph.datasets import make_csbm
from skgraph.nodes._common import NumpyDevice
from skgraph.nodes._gcn_rw._column_scaling import apply_scaling, learn_scaling
from skgraph.nodes._gcn_rw._random_weights import RandomWeights
from skgraph.nodes._gcn_rw._ridge import AUTO_ALPHAS
from skgraph.nodes._gcn_rw._stack import fit_view
from skgraph.nodes._gcn_rw._views import Architecture, Views

X, Y = make_csbm(400, n_classes=3, random_state=0)
A, F = X.graph.adjacency, X.features.astype(np.float64)


def classifier(**parameters):
    return StackedGCNRWClassifier(**{"n_hidden": 60, "random_state": 0} | parameters)


def expected_failures(estimator):
    reason = "two equal rows of a plain matrix are two nodes, each of which is left out alone"
    return {f"check_sample_weight_equivalence_on_{d}_data": reason for d in ("dense", "sparse")}


@parametrize_with_checks(
    [StackedGCNRWClassifier(30), StackedGCNRWRegressor(30)],
    expected_failed_checks=expected_failures,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("width", [6, 50])
def test_leave_one_out_predictions_equal_real_refits(width):
    rng = np.random.default_rng(0)
    H, weights = rng.normal(size=(25, width)), rng.uniform(0.5, 2, 25)
    targets = H[:, :2] + rng.normal(size=(25, 2))
    H, targets = (m - np.average(m, axis=0, weights=weights) for m in (H, targets))

    def residuals(alpha):
        rests = ~np.eye(25, dtype=bool)
        fits = [Ridge(alpha).fit(H[rest], targets[rest], weights[rest]) for rest in rests]
        return targets - [fit.predict(H[[row]])[0] for row, fit in enumerate(fits)]

    fit = fit_view(NumpyDevice(), H, targets, weights, np.float64)
    assert fit.alpha == min(AUTO_ALPHAS, key=lambda a: weights @ (residuals(a) ** 2).sum(axis=1))
    assert_allclose(fit.residuals, residuals(fit.alpha), atol=1e-8)
    assert_allclose(fit.coef.T, Ridge(fit.alpha).fit(H, targets, weights).coef_, atol=1e-8)


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
def test_the_views_equal_their_dense_formulas(container):
    train, dense = np.arange(0, 400, 40), A.toarray()
    M = dense / np.maximum(dense.sum(axis=1, keepdims=True), 1)
    g, Z = np.log1p(dense.sum(axis=1, keepdims=True)), (F - F.mean(axis=0)) / (2 * F.std(axis=0))

    def unit(matrix):
        matrix = matrix - matrix[train].mean(axis=0)
        return matrix / np.sqrt(np.mean(matrix[train] ** 2))

    def hidden(name, blocks, shares, scale=1):
        total = 0
        for number, (block, share) in enumerate(zip(blocks, shares, strict=True)):
            random = RandomWeights(int(stream(7, f"{name}, block {number}")), 9, np.float64)
            total += share * unit(block @ random.tile(np.arange(block.shape[1]), slice(None)))
        H = expit(scale * unit(total) + random.draw_bias(block.shape[1]))
        return H - H[train].mean(axis=0)

    first = hidden("layer 1", [Z, M @ Z, M @ M @ Z, g], [1, 1, 1, 0.5])
    expected = {
        "hops 2": hidden("hops 2", [smoother(dense) @ smoother(dense) @ Z], [1]),
        "layer 1": first,
        "layer 2": hidden("layer 2", [first, M @ first], [1, 1]),
        "degree": hidden("degree", [g, M @ g], [1, 1], 2),
    }
    features, state = container(F), {}
    plan = Architecture(9, (2,), 2, ("undirected",), "float64", 7, learn_scaling(features))
    for rows, weights in ((train, np.ones(10)), (np.array([5]), None), (np.arange(400), None)):
        views = Views(plan, state, X.graph, features, rows, NumpyDevice(), weights)
        computed = dict(views.compute(expected))
        assert computed.keys() == expected.keys()
        for name, view in computed.items():
            assert_allclose(view, expected[name][rows], atol=1e-9, err_msg=name)


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
def test_each_kind_of_column_gets_its_scale(container):
    table = np.array([[3, 0, 1, 4], [8, 0, 2, 4], [3, 0, 3, 4], [3, 3, 4, 4], [8, 4, 5, 4.0]])
    scaled = sp.csr_array(apply_scaling(container(table), *learn_scaling(container(table)), float))
    expected = (table - [3, 0, 3, 4]) / [5, np.sqrt(12.5), 2 * np.sqrt(2), 1]
    assert_allclose(scaled.toarray(), expected)


def test_units_and_numbering_do_not_matter():
    expected = classifier().fit(X[:200], Y[:200]).predict_proba(X)
    order = np.random.default_rng(0).permutation(400)
    features = (F * np.logspace(-6, 9, 16) + 1e-6)[order]
    nodes = Graph(A[order][:, order], node_features=features).nodes[order.argsort()]
    model = classifier().fit(nodes[:200], Y[:200])
    assert_allclose(model.predict_proba(nodes), expected, atol=1e-4)


def test_it_finds_out_whether_the_edges_help():
    model = classifier().fit(X[:200], Y[:200])
    assert model.score(X[200:], Y[200:]) > 0.95
    assert model.view_weights_["hops 0"] < 0.2
    nodes, y = make_csbm(400, homophily=0.5, feature_signal=2, random_state=0)
    weights = model.fit(nodes[:200], y[:200]).view_weights_
    assert weights["hops 2"] + weights["hops 8"] < 0.2 < weights["hops 0"]


@pytest.mark.parametrize("nodes", [X, Graph(A).nodes], ids=["features", "none"])
def test_shuffled_labels_score_at_chance_and_say_so(nodes):
    y = np.random.default_rng(0).permutation(Y)
    assert cross_val_score(classifier(), nodes, y).mean() < 0.4
    assert (
        classifier().fit(nodes[:200], y[:200]).predict_proba(nodes[200:]).max(axis=1).mean() < 0.5
    )


def test_probabilities_are_calibrated():
    nodes, y = make_csbm(3000, mean_degree=3, feature_signal=0.6, random_state=0)
    model = classifier().fit(nodes[:1000], y[:1000])
    confidence = model.predict_proba(nodes[1000:]).max(axis=1).mean()
    assert model.score(nodes[1000:], y[1000:]) == pytest.approx(confidence, abs=0.04)


@pytest.mark.parametrize("features", [F, None], ids=["features", "none"])
def test_a_graph_that_has_grown(features):
    ids = np.array([f"n{node}" for node in range(400)])

    def part(rows):
        own = None if features is None else features[rows]
        return Graph(A[rows][:, rows], node_features=own, node_ids=ids[rows]).nodes

    model = classifier().fit(part(np.arange(350))[:200], Y[:200])
    assert model.score(part(np.arange(400)[::-1]).loc[ids[350:]], Y[350:]) > 0.85
    small = classifier().fit(part(np.arange(100)), Y[:100])
    assert len(pickle.dumps(model)) < 1.01 * len(pickle.dumps(small))


def test_a_featureless_model_warns_of_another_graph():
    model = classifier().fit(Graph(A).nodes, Y)
    with pytest.warns(UserWarning, match="knows nodes by their ids"):
        model.predict(Graph(make_csbm(400, random_state=1)[0].graph.adjacency).nodes)


def test_directions_are_told_apart():
    rng = np.random.default_rng(0)
    arcs = sp.csr_array(rng.random((400, 400)) < 0.01, dtype=float)
    nodes, y = Graph(arcs, node_features=F[:, :1]).nodes, (arcs - arcs.T) @ F[:, 0] > 0
    assert classifier().fit(nodes[:300], y[:300]).score(nodes[300:], y[300:]) > 0.8


def test_several_labels_and_several_targets():
    labels = np.c_[Y == 0, Y < 2, F[:, 5] > 0]
    model = classifier().fit(X[:200], labels[:200])
    assert roc_auc_score(labels[200:], model.predict_proba(X[200:]), average=None).min() > 0.9
    assert_array_equal(model.predict(X), model.predict_proba(X) > 0.5)
    targets = np.c_[1e6 * Y + 5e7, F[:, 5] / 1000]
    regressor = StackedGCNRWRegressor(60, random_state=0).fit(X[:200], targets[:200])
    assert regressor.score(X[200:], targets[200:]) > 0.6


def test_repeats_and_class_weights_are_sample_weights():
    counts = np.array([1, 3, 2])[Y[:200]]
    expected = classifier().fit(X[:200], Y[:200], counts).predict_proba(X)
    rows = np.repeat(np.arange(200), counts)
    assert_allclose(classifier().fit(X[rows], Y[rows]).predict_proba(X), expected, atol=1e-6)
    weighted = classifier(class_weight={0: 1, 1: 3, 2: 2}).fit(X[:200], Y[:200])
    assert_allclose(weighted.predict_proba(X), expected, atol=1e-6)


def test_gaps_in_a_nested_search():
    table = pd.DataFrame(F).add_prefix("f")
    table.loc[7, "f3"] = np.nan
    nodes = Graph(A, node_features=table).nodes
    with pytest.raises(ValueError, match="Node 7.*'f3'.*SimpleImputer"):
        classifier().fit(nodes, Y)
    model = make_pipeline(NodeFeatureTransformer(SimpleImputer()), classifier())
    search = GridSearchCV(model, {"stackedgcnrwclassifier__n_layers": [0, 1]}, cv=2)
    assert cross_val_score(search, nodes, Y, cv=2).min() > 0.9


def test_a_class_of_one_isolated_nodes_and_a_constant_column(capsys):
    nodes = Graph(
        sp.block_diag([A, [[0]]]), node_features=np.c_[np.r_[F, F[:1]], np.ones(401)]
    ).nodes
    model = classifier(verbose=1).fit(nodes, np.r_[Y, 3])
    assert_allclose(model.predict_proba(nodes).sum(axis=1), 1)
    assert model.score(nodes[:400], Y) > 0.95
    assert "7/7" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (classifier(), np.zeros(400), "one class"),
        (classifier(), np.c_[Y, Y], "a 0 or a 1"),
        (classifier(hops=2), Y, "hops must list"),
        (classifier(n_hidden=10**12), Y, "more memory"),
        (StackedGCNRWRegressor(), np.r_[F[1:, 0], np.nan], "NaN or infinity at position 399"),
    ],
    ids=range(5),
)
def test_bad_input_is_named(model, y, message):
    with pytest.raises((TypeError, ValueError), match=message):
        model.fit(X, y)


@pytest.mark.parametrize("features", [F, sp.csr_array(F * (F > 1.5)), None], ids=range(3))
@pytest.mark.parametrize("n_labels", [40, 200])
def test_a_torch_device_agrees_with_numpy(device, features, n_labels):
    nodes, weights = Graph(A, node_features=features).nodes, np.linspace(1, 2, n_labels)
    plain, moved = (
        classifier(device=name).fit(nodes[:n_labels], Y[:n_labels], weights)
        for name in ("cpu", device)
    )
    assert_allclose(moved.predict_proba(nodes), plain.predict_proba(nodes), atol=1e-4)
    assert b"torch" not in pickle.dumps(moved)
