import pickle
import tracemalloc

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from oracles import leave_one_out_error, ridge, smoother
from scipy import stats
from scipy.special import expit

from skgraph import GCNRWClassifier, Graph
from skgraph.datasets import make_csbm
from skgraph.nodes._common import NumpyDevice
from skgraph.nodes._gcn_rw import _alpha_search, _projection
from skgraph.nodes._gcn_rw._random_weights import RandomWeights

RNG = np.random.default_rng(0)
A = RNG.random((60, 60)) * (RNG.random((60, 60)) < 0.05)
Y = np.arange(60) % 3
TRAIN = RNG.permutation(60)[:36]
WEIGHTS = RNG.uniform(0.5, 2, 36)
SOLVERS = [(15, "primal"), (90, "dual")]


def features(width):
    return np.random.default_rng(width).normal(size=(60, width)) + np.eye(width)[Y]


@pytest.mark.parametrize(("n_hidden", "solver"), SOLVERS)
@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("width", [4, 200])
@pytest.mark.parametrize("n_hops", [0, 2])
def test_it_equals_the_published_formula(n_hidden, solver, container, width, n_hops, monkeypatch):
    monkeypatch.setattr(_projection, "BLOCK_ENTRIES", 200)
    X = features(width)
    nodes = Graph(A, node_features=container(X)).nodes
    model = GCNRWClassifier(
        n_hidden, weight_scale=0.3, alpha=2, n_hops=n_hops, hidden_bias=False, random_state=0
    ).fit(nodes[TRAIN], Y[TRAIN])
    H = expit(np.linalg.matrix_power(smoother(A), n_hops) @ X @ model.hidden_weights_)
    beta = ridge(H[TRAIN], np.eye(3)[Y[TRAIN]], 2)
    assert model.solver_ == solver
    assert_allclose(model.coef_, beta.T, atol=1e-10)
    assert_allclose(model.decision_function(nodes), H @ beta, atol=1e-10)


@pytest.mark.parametrize("n_hidden", [15, 90])
@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
def test_automatic_scale_and_ridge(n_hidden, container):
    X, y = features(4), Y[TRAIN].copy()
    y[:2] = 3  # too small a class to be scored
    model = GCNRWClassifier(n_hidden, random_state=0)
    model.fit(Graph(A, node_features=container(X)).nodes[TRAIN], y, WEIGHTS)
    projection = (smoother(A) @ smoother(A) @ X @ model.hidden_weights_)[TRAIN]
    centre = np.average(projection, axis=0, weights=WEIGHTS)
    assert np.average(((projection - centre) ** 2).mean(axis=1), weights=WEIGHTS) == pytest.approx(
        1
    )
    assert 0.5 < np.abs(model.hidden_offset_ + centre).max() <= 1

    H, targets = expit(projection + model.hidden_offset_), np.eye(4)[y]
    errors = {a: leave_one_out_error(H, targets, a, WEIGHTS, y < 3) for a in np.logspace(-4, 5, 19)}
    assert model.alpha_ == min(errors, key=errors.get)
    assert_allclose(model.coef_.T, ridge(H, targets, model.alpha_, WEIGHTS), atol=1e-8)


def test_hidden_weights_are_uniform():
    weights = (
        GCNRWClassifier(500, weight_scale=2, random_state=0).fit(features(40), Y).hidden_weights_
    )
    assert stats.kstest(weights.ravel(), "uniform", (-2, 4)).pvalue > 0.001


def test_candidates_and_tiny_classes():
    X = features(4)
    assert GCNRWClassifier(20, alpha=[3.0, 1e6]).fit(X, Y).alpha_ == 3
    assert GCNRWClassifier(20).fit(X[:6], Y[:6]).alpha_ == 1


def test_the_scale_of_the_features_does_not_matter():
    X, model = features(4), GCNRWClassifier(50, random_state=0)
    scores = model.fit(X, Y).decision_function(X)
    assert_allclose(model.fit(1e6 * X + 5, Y).decision_function(1e6 * X + 5), scores, atol=1e-8)


def test_the_bias_lets_it_learn_xor():
    X = np.random.default_rng(0).normal(size=(800, 2))
    y = X.prod(axis=1) > 0
    biased, odd = (
        GCNRWClassifier(200, hidden_bias=bias, random_state=0).fit(X[:400], y[:400])
        for bias in (True, False)
    )
    assert biased.score(X[400:], y[400:]) > 0.9 > 0.65 > odd.score(X[400:], y[400:])
    assert biased.decision_function(X).shape == (800,)


def test_no_array_of_nodes_by_hidden_units_is_held(monkeypatch):
    monkeypatch.setattr(_projection, "BLOCK_ENTRIES", 2**16)
    X, y = make_csbm(30_000, n_features=4, mean_degree=2, random_state=0)
    model = GCNRWClassifier(300, random_state=0).fit(X[:400], y[:400])
    tracemalloc.start()
    model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000 * 300 * 4 / 2


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("n_rows", "width"), [(9, 1), (9, 8), (9, 45), (9, 70), (9, 203), (80_000, 7)]
)
def test_the_sparse_product_equals_scipy(dtype, n_rows, width):
    rng = np.random.default_rng(0)
    entries = rng.integers(30, size=200), rng.integers(n_rows, size=200)
    matrix = sp.csr_array((rng.random(200), entries), (31, n_rows), dtype)
    dense = rng.random((n_rows, width), dtype)
    device = NumpyDevice(2)
    assert_allclose(device.multiply(*device.put_sparse(matrix), dense), matrix @ dense, rtol=1e-5)


@pytest.mark.parametrize("n_hidden", [7, 64])
def test_any_part_of_the_weights_is_numpy_s_own_draw(n_hidden):
    steps = np.random.PCG64(5).random_raw(300 * n_hidden).view(np.int16)[: 300 * n_hidden]
    whole = ((steps + 0.5) / 2**15).reshape(300, n_hidden)
    rows = np.array([0, 1, 17, 299])
    tile = RandomWeights(5, n_hidden, np.float64).tile(rows, slice(2, 7))
    assert_allclose(tile, whole[rows, 2:7], rtol=0)


def test_hashed_features_take_memory_by_their_entries():
    columns = np.random.default_rng(0).choice(2**20, 3)[Y]
    X = sp.csr_array((np.ones(60), (np.arange(60), columns)), (60, 2**20))
    model = GCNRWClassifier().fit(X, Y)
    tracemalloc.start()
    assert model.fit(X, Y).score(X, Y) == 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak + len(pickle.dumps(model)) < 50e6
    with pytest.raises(ValueError, match="more memory than this machine has.*n_hidden"):
        GCNRWClassifier(10**12).fit(X, Y)


@pytest.mark.parametrize("n_hidden", [15, 90])
def test_a_repeated_node_is_a_weight(n_hidden):
    nodes, model = (
        Graph(A, node_features=features(4)).nodes,
        GCNRWClassifier(n_hidden, random_state=0),
    )
    counts = 1 + np.arange(36) % 3
    weighted = model.fit(nodes[TRAIN], Y[TRAIN], counts).decision_function(nodes)
    repeated = np.repeat(TRAIN, counts)[::-1]
    assert_allclose(model.fit(nodes[repeated], Y[repeated]).decision_function(nodes), weighted)


@pytest.mark.parametrize("n_hidden", [15, 90])
@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
def test_a_torch_device_agrees_with_numpy(device, n_hidden, container):
    nodes = Graph(A, node_features=container(features(200) * (features(200) > 1.5))).nodes
    plain, moved = (
        GCNRWClassifier(n_hidden, device=name, random_state=0).fit(nodes[TRAIN], Y[TRAIN], WEIGHTS)
        for name in ("cpu", device)
    )
    assert_allclose(moved.decision_function(nodes), plain.decision_function(nodes), atol=1e-8)
    assert b"torch" not in pickle.dumps(moved)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("n_hidden", "n_labels"), [(150, 700), (290, 300), (500, 300)])
def test_the_search_finds_the_penalty_of_the_decomposition(seed, n_hidden, n_labels, monkeypatch):
    shape = {"n_features": [3, 16, 200][seed % 3], "feature_signal": [0.5, 1, 4, 8][seed % 4]}
    X, y = make_csbm(700, n_classes=3, **shape, random_state=seed)
    data = X[:n_labels], y[:n_labels], np.linspace(0.5, 2, n_labels)
    exact = GCNRWClassifier(n_hidden, random_state=seed).fit(*data)
    monkeypatch.setattr(_alpha_search, "MIN_SIZE", 100)
    monkeypatch.setattr(_projection, "BLOCK_ENTRIES", 2**12)
    searched = GCNRWClassifier(n_hidden, random_state=seed).fit(*data)
    assert searched.alpha_ == exact.alpha_
    assert_allclose(searched.decision_function(X), exact.decision_function(X), atol=5e-3)
