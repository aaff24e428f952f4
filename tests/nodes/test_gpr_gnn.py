import sys

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from oracles import smoother
from scipy.special import softmax
from sklearn import config_context
from sklearn.metrics import log_loss
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from skgraph import GPRGNNClassifier, Graph, NodeFeatureTransformer
from skgraph.datasets import make_csbm
from skgraph.nodes._common import NumpyDevice, Samples, Targets, open_device
from skgraph.nodes._gpr_gnn._adam import Adam
from skgraph.nodes._gpr_gnn._classifier import hold_out, initial_gamma
from skgraph.nodes._gpr_gnn._first_layer import put_features
from skgraph.nodes._gpr_gnn._network import CrossEntropy, Network, Weights, draw_mask

X, Y = make_csbm(120, n_features=6, n_classes=3, feature_signal=2, random_state=0)
SPARSE = X.graph.with_node_features(sp.csr_array(X.features.clip(min=0))).nodes
VALIDATION = {"X_val": X[60:], "y_val": Y[60:]}


def network(**parameters):
    return GPRGNNClassifier(**{"n_hidden": 8, "max_iter": 30, "random_state": 0} | parameters)


def fitted_weights(model):
    names = "hidden_weights_", "hidden_bias_", "output_weights_", "output_bias_", "gamma_"
    return Weights(*(getattr(model, name) for name in names))


def dense_logits(weights, features, powers, drops=(1, 1, 1)):
    """The definition, for numpy arrays or torch tensors."""
    hidden = (features * drops[0] @ weights.hidden + weights.hidden_bias).clip(min=0)
    scores = (hidden * drops[1] @ weights.output + weights.output_bias) * drops[2]
    return sum(gamma * power @ scores for gamma, power in zip(weights.gamma, powers, strict=True))


def dense_graph(nodes, n_hops):
    matrix = smoother(nodes.graph.adjacency.toarray())
    powers = np.array([np.linalg.matrix_power(matrix, k) for k in range(n_hops + 1)])
    return sp.csr_array(nodes.features).toarray(), powers


@pytest.fixture(scope="module")
def torch():
    return pytest.importorskip("torch")


@pytest.mark.parametrize("nodes", [X, SPARSE])
@pytest.mark.parametrize("n_hops", [0, 4])
def test_prediction_equals_the_dense_sum(nodes, n_hops):
    model = network(n_hops=n_hops, init="random").fit(nodes[:60], Y[:60])
    expected = softmax(dense_logits(fitted_weights(model), *dense_graph(nodes, n_hops)), axis=1)
    assert_allclose(model.predict_proba(nodes), expected, atol=1e-6)


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("rates", [(0, 0), (0.5, 0.3)])
def test_the_gradient_equals_finite_differences(container, rates):
    rng = np.random.default_rng(0)
    features = rng.random((9, 4)) * (rng.random((9, 4)) < 0.7)
    matrix = smoother(rng.random((9, 9)) < 0.2)
    net = Network(
        Samples(container(features), sp.csr_array(matrix), None), NumpyDevice(), np.float64
    )
    start = Weights(*(rng.normal(size=shape) for shape in [(4, 5), 5, (5, 3), 3, 4]))
    masks = net.draw_masks(rng, start, *rates)

    drops = [np.asarray(mask.keep * mask.scale) for mask in masks]
    if container is sp.csr_array and rates[0]:
        drops[0] = sp.csr_array((drops[0], features.nonzero()), features.shape).toarray()
    powers = [np.linalg.matrix_power(matrix, k) for k in range(4)]
    assert_allclose(net.forward(start, masks)[0], dense_logits(start, features, powers, drops))

    rows, codes, shares = np.array([0, 3, 3, 8]), np.array([2, 0, 1, 1]), np.array([1, 2, 1, 4])
    loss = CrossEntropy(NumpyDevice(), Targets(rows, codes, shares), 3)
    logits, trace = net.forward(start, masks)
    gradients = net.backward(start, masks, trace, loss.value_and_gradient(logits)[1])

    def plain_loss():
        chances = softmax(dense_logits(start, features, powers, drops), axis=1)
        return -np.average(np.log(chances[rows, codes]), weights=shares)

    for array, gradient in zip(start, gradients, strict=True):
        for entry in np.ndindex(array.shape):
            array[entry] += 1e-6
            above = plain_loss()
            array[entry] -= 2e-6
            below = plain_loss()
            array[entry] += 1e-6
            assert gradient[entry] == pytest.approx((above - below) / 2e-6, abs=1e-7)


@pytest.mark.parametrize("width", [1, 8, 32, 43, 64, 150])
def test_products_with_dropped_sparse_features_equal_dense_ones(width):
    rng = np.random.default_rng(width)
    matrix = sp.csr_array(rng.random((30, 20)) * (rng.random((30, 20)) < 0.1))
    right, left = rng.random((20, width)), rng.random((30, width))
    features = put_features(matrix, NumpyDevice())
    for keep in (True, *(rng.random(matrix.nnz) < share for share in (1, 0.5, 0))):
        expected = sp.csr_array((matrix.data * keep, matrix.nonzero()), matrix.shape).toarray()
        kept = features.drop(keep)
        assert_allclose(features.times(kept, right), expected @ right)
        assert_allclose(features.transposed_times(kept, left), expected.T @ left)


@pytest.mark.parametrize("decay", [0, 0.3])
def test_adam_follows_its_formula(decay):
    rng = np.random.default_rng(0)
    ours = rng.normal(size=6)
    expected, mean, square = ours.copy(), 0, 0
    optimizer = Adam(np, [ours], 0.05, [decay])
    for step in range(1, 30):
        # The smallest entries are near the formula's epsilon.
        gradient = rng.normal(size=6) * np.logspace(-9, 1, 6)
        optimizer.step([gradient.copy()])
        gradient += decay * expected
        mean = 0.9 * mean + 0.1 * gradient
        square = 0.999 * square + 0.001 * gradient**2
        expected -= 0.05 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
        assert_allclose(ours, expected, rtol=1e-10)


def test_training_equals_torch_with_its_adam(torch):
    plain = {"dropout": 0, "propagation_dropout": 0, "early_stopping": False, "n_hops": 3}
    rows, shares = np.r_[:60, 0, 1], np.linspace(0.5, 2, 62, dtype=np.float32)
    start = network(**plain, learning_rate=1e-20, max_iter=1).fit(X[rows], Y[rows])
    model = network(**plain, weight_decay=0.05).fit(X[rows], Y[rows], shares)

    weights = Weights(*(torch.tensor(w, requires_grad=True) for w in fitted_weights(start)))
    groups = [{"params": weights[:4], "weight_decay": 0.05}, {"params": weights[4:]}]
    optimizer, losses = torch.optim.Adam(groups, lr=0.01), []
    graph = [torch.tensor(array, dtype=torch.float32) for array in dense_graph(X, 3)]
    for _ in range(30):
        optimizer.zero_grad()
        logits = dense_logits(weights, *graph)[rows]
        each = torch.nn.functional.cross_entropy(logits, torch.tensor(Y[rows]), reduction="none")
        loss = each @ torch.tensor(shares / shares.sum())
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    assert_allclose(model.loss_curve_, losses, rtol=1e-4)
    for ours, theirs in zip(fitted_weights(model), weights, strict=True):
        assert_allclose(ours, theirs.detach(), atol=1e-4)


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.7])
def test_dropout_has_its_rate_and_keeps_the_mean(rate):
    keep, scale = draw_mask(NumpyDevice(), np.random.default_rng(0), (500, 400), rate)
    assert_allclose([1 - keep.mean(), keep.mean() * scale], [rate, 1], atol=0.01)


@pytest.mark.parametrize(
    ("init", "alpha", "expected"),
    [
        ("sgc", 0.1, [0, 0, 1]),
        ("ppr", 0.1, [0.1, 0.09, 0.81]),
        ("nppr", -0.5, np.array([1, -0.5, 0.25]) / 1.75),
        ([3, -2, 1], 0.1, [3, -2, 1]),
    ],
)
def test_every_fit_starts_from_its_init(init, alpha, expected):
    model = network(n_hops=2).fit(X, Y)
    model.set_params(init=init, init_alpha=alpha, learning_rate=1e-12).fit(X, Y)
    assert_allclose(model.gamma_, expected, atol=1e-6)


def test_the_random_init_has_both_signs_and_unit_norm():
    gamma = initial_gamma("random", 0.1, 20, np.random.default_rng(0))
    assert gamma.min() < 0 < gamma.max()
    assert np.abs(gamma).sum() == pytest.approx(1)


def large_gamma(homophily, seed):
    """The hops whose weight is at least half of the largest, and those weights."""
    nodes, y = make_csbm(1000, homophily=homophily, random_state=seed)
    model = GPRGNNClassifier(max_iter=300, random_state=seed).fit(nodes[:600], y[:600])
    hops = np.flatnonzero(np.abs(model.gamma_) >= np.abs(model.gamma_).max() / 2)
    assert len(hops) >= 4
    assert model.score(nodes[600:], y[600:]) > 0.95
    return hops, model.gamma_[hops]


@pytest.mark.parametrize("seed", range(4))
def test_gamma_is_positive_on_a_homophilic_graph(seed):
    assert (large_gamma(0.9, seed)[1] > 0).all()


@pytest.mark.parametrize("seed", range(4))
def test_gamma_alternates_on_a_heterophilic_graph(seed):
    hops, gamma = large_gamma(0.05, seed)
    assert len(set(hops % 2)) == 2
    assert len(set(np.sign(gamma) * (-1) ** hops)) == 1


def test_early_stopping_follows_the_rule_and_keeps_the_best():
    model = network(max_iter=500, n_iter_no_change=10, learning_rate=0.1)
    curve = model.fit(X[:20], Y[:20], **VALIDATION).validation_loss_curve_
    rises = [t for t in range(10, len(curve)) if curve[t] > np.mean(curve[t - 10 : t])]
    assert rises == [model.n_iter_ - 1]
    assert log_loss(Y[60:], model.predict_proba(X[60:])) == pytest.approx(min(curve), rel=1e-4)

    model.set_params(early_stopping=False, max_iter=100).fit(X[:20], Y[:20], **VALIDATION)
    last = model.validation_loss_curve_[99]
    assert log_loss(Y[60:], model.predict_proba(X[60:])) == pytest.approx(last, rel=1e-4)


def test_the_held_out_share_is_rounded_down_in_each_class():
    codes = np.repeat([0, 1, 2], [100, 9, 1])
    assert np.bincount(codes, hold_out(codes, 0.29, np.random.default_rng(0))).tolist() == [
        29,
        2,
        0,
    ]
    model = network(n_iter_no_change=2).fit(X[:5], [0, 0, 1, 1, 1])
    assert (model.n_iter_, model.validation_loss_curve_) == (30, [])


def test_plain_matrices_as_validation():
    F = X.features
    edgeless = Graph(sp.csr_array((120, 120)), node_features=F).nodes
    plain = network().fit(F[:60], Y[:60], X_val=F[60:], y_val=Y[60:])
    on_graph = network().fit(edgeless[:60], Y[:60], X_val=edgeless[60:], y_val=Y[60:])
    assert_allclose(plain.validation_loss_curve_, on_graph.validation_loss_curve_)


def test_validation_nodes_in_a_pipeline():
    scale = NodeFeatureTransformer(StandardScaler())
    with pytest.raises(ValueError, match=r'Pipeline\(transform_input=\["X_val"\]\)'):
        Pipeline([("scale", scale), ("net", network())]).fit(
            X[:60], Y[:60], net__X_val=X[60:], net__y_val=Y[60:]
        )
    with config_context(enable_metadata_routing=True):
        steps = [("scale", scale), ("net", network().set_fit_request(X_val=True, y_val=True))]
        pipeline = Pipeline(steps, transform_input=["X_val"]).fit(X[:60], Y[:60], **VALIDATION)
    scaled = scale.fit(X[:60]).transform(X)
    direct = network().fit(scaled[:60], Y[:60], X_val=scaled[60:], y_val=Y[60:])
    assert pipeline[-1].validation_loss_curve_ == direct.validation_loss_curve_


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X_val": X[60:]}, "together"),
        (VALIDATION | {"y_val": Y[60:] + 3}, "none of the classes"),
    ],
)
def test_bad_validation_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        network().fit(X[:60], Y[:60], **arguments)


def test_a_loss_that_turns_nan():
    with pytest.raises(ValueError, match="NaN or infinite in epoch.*Lower learning_rate"):
        network(learning_rate=1e30).fit(X, Y)


@pytest.mark.parametrize("nodes", [X, SPARSE])
def test_a_torch_device_agrees_with_numpy(torch, device, nodes):
    options = {"dropout": 0, "propagation_dropout": 0}
    plain, moved = (network(device=d, **options).fit(nodes[:60], Y[:60]) for d in ("cpu", device))
    assert_allclose(moved.predict_proba(nodes), plain.predict_proba(nodes), atol=1e-3)
    assert all(type(array) is np.ndarray for array in fitted_weights(moved))


def test_dropout_on_a_device_follows_the_seed_alone(torch, device):
    state = torch.get_rng_state()
    keep, scale = draw_mask(open_device(device), np.random.default_rng(0), (500, 400), 0.3)
    assert float(keep.float().mean()) * scale == pytest.approx(1, abs=0.01)
    first, second = (network(device=device).fit(X, Y).loss_curve_ for _ in range(2))
    assert_allclose(first, second, atol=1e-4)
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize("name", ["cuda:99", "mps", "gpu"])
def test_a_device_that_cannot_be_used(torch, name):
    with pytest.raises(ValueError, match=f"'{name}' is not available.*device='cpu'"):
        network(device=name).fit(X, Y)


def test_a_validation_class_that_training_lacks_is_left_out():
    with pytest.warns(UserWarning, match="class 7, which y lacks"):
        model = network().fit(X[:60], Y[:60], X_val=X[60:], y_val=np.r_[7, Y[61:]])
    without = network().fit(X[:60], Y[:60], X_val=X[61:], y_val=Y[61:])
    assert model.validation_loss_curve_ == without.validation_loss_curve_


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
def test_a_column_that_drowns_the_others_warns(container):
    features = container(np.c_[X.features, np.linspace(1990, 2020, 120)])
    with pytest.warns(UserWarning, match="column 6 is.*StandardScaler"):
        network().fit(X.graph.with_node_features(features).nodes, Y)


def test_a_missing_torch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ImportError, match="needs torch.*'gpu' extra"):
        network(device="cuda").fit(X, Y)


def test_the_progress_bar(capsys):
    network(verbose=1).fit(X, Y)
    assert "30/30" in capsys.readouterr().err
