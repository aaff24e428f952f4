"""The sampled estimators against the exact values."""

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracles import product_graph_gram, product_graph_kernel, ramp
from samples import (
    ALLOW_NOISE,
    KERNELS,
    SAMPLED,
    UNLABELLED,
    ramp_boundary,
    random_graph,
    random_graphs,
    reference_cases,
    relative_error,
)

from skgraph import Graph, MCRWKernel, RandomWalkKernel
from skgraph.kernels._common._boundaries import named_boundary

pytestmark = ALLOW_NOISE
GRAPHS, CASES = reference_cases()
RAW = {"boundary": ramp_boundary, "normalize": False}
EDGE_LABELS = UNLABELLED | {"edge_label": "label"}
BOTH_LABELS = {"degree_label": False, "decay": 0.4}


def assert_unbiased(estimates, exact, sampled_part):
    """Within 4 standard errors, each of them small beside the part that sampling estimates."""
    standard_error = np.std(estimates, ddof=1) / np.sqrt(len(estimates))
    assert 0 < standard_error < 0.025 * sampled_part
    assert abs(np.mean(estimates) - exact) < 4 * standard_error


def exact_and_sampled_part(g, h, parameters):
    exact = product_graph_kernel(g, h, boundary=ramp, **parameters)
    return exact, exact - product_graph_kernel(g, h, boundary=ramp, **parameters | {"decay": 0})


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(
    ("name", "budget", "tolerance"), [("pooled", 100_000, 0.005), ("expected", 100_000, 0.05)]
)
def test_the_default_estimators_converge_to_the_reference_values(case, name, budget, tolerance):
    kernel = SAMPLED[name](budget, boundary=ramp_boundary, **case["parameters"])
    assert relative_error(kernel.fit_transform(GRAPHS), case["gram"]) < tolerance


@pytest.mark.parametrize(
    ("name", "budget", "options", "parameters"),
    [
        # So few walks reach few depths, and the weight of those that they may skip counts.
        ("pooled", 1, {}, UNLABELLED | {"decay": 0.8}),
        ("pooled", 1, {}, UNLABELLED | {"kind": "exp", "decay": 2}),
        ("pooled", 3, {}, EDGE_LABELS | {"decay": 0.8}),
        ("pooled", 3, {}, EDGE_LABELS | {"kind": "exp", "decay": 2}),
        ("pooled", 100, {}, BOTH_LABELS),
        ("shared", 50, {}, UNLABELLED),
        ("shared", 200, {}, EDGE_LABELS | {"kind": "exp", "decay": 1.5}),
        ("shared", 1000, {"n_label_samples": 3, "n_walk_reps": 2}, BOTH_LABELS),
        ("shared", 300, {"label_proposal": "random"}, EDGE_LABELS),
        ("shared", 1000, {"label_proposal": "norm_fro"}, BOTH_LABELS),
        ("shared", 1000, {"label_proposal": "norm_l1"}, BOTH_LABELS),
        ("expected", 500, {}, UNLABELLED),
        ("expected", 1000, {"p_halt": 0.4}, EDGE_LABELS | {"kind": "exp", "decay": 1.5}),
        ("expected", 4000, {}, BOTH_LABELS),
        ("sampled", 500, {}, UNLABELLED | {"kind": "exp", "decay": 1}),
        ("sampled", 1000, {"anchor_fraction": 0.5}, EDGE_LABELS),
        ("sampled", 4000, {}, BOTH_LABELS),
    ],
    ids=str,
)
def test_a_pair_is_unbiased(name, budget, options, parameters):
    graphs = random_graph(2), random_graph(3)
    g, h = map(Graph.from_networkx, graphs)
    estimates = [
        SAMPLED[name](budget, **RAW, **options, **parameters, random_state=seed).pair(g, h)
        for seed in range(max(400, 4500 // budget))
    ]
    assert_unbiased(estimates, *exact_and_sampled_part(*graphs, parameters))


@pytest.mark.parametrize(("name", "budget"), [("pooled", 40), ("shared", 400)])
def test_directed_multigraphs_and_the_unbiased_diagonal(name, budget):
    graphs = random_graphs(2, directed=True, multi=True)
    X = list(map(Graph.from_networkx, graphs))
    kernel = SAMPLED[name](budget, diagonal="unbiased", **RAW, **EDGE_LABELS)
    grams = np.array([kernel.set_params(random_state=s).fit_transform(X) for s in range(200)])
    for i, j in [(0, 0), (0, 1), (1, 1)]:
        assert_unbiased(grams[:, i, j], *exact_and_sampled_part(graphs[i], graphs[j], EDGE_LABELS))


@pytest.mark.parametrize(("name", "budget"), [("pooled", 5), ("shared", 300), ("sampled", 1000)])
def test_pair_draws_independently_for_one_graph(name, budget):
    g = random_graph(2)
    graph, kernel = Graph.from_networkx(g), SAMPLED[name](budget, **RAW, **EDGE_LABELS)
    estimates = [kernel.set_params(random_state=seed).pair(graph, graph) for seed in range(800)]
    assert_unbiased(estimates, *exact_and_sampled_part(g, g, EDGE_LABELS))


@pytest.mark.parametrize("name", SAMPLED)
def test_error_falls_as_the_root_of_the_budget(name):
    graphs = random_graphs(6)
    parameters = EDGE_LABELS | {"decay": 0.3}
    exact, apart = product_graph_gram(graphs, boundary=ramp, **parameters), ~np.eye(6, dtype=bool)
    X = list(map(Graph.from_networkx, graphs))

    def error(budget):
        kernels = (SAMPLED[name](budget, **RAW, **parameters, random_state=s) for s in range(60))
        return np.mean([relative_error(k.fit_transform(X)[apart], exact[apart]) for k in kernels])

    assert error(200) / error(200 * 16) == pytest.approx(4, rel=0.35)


@pytest.mark.parametrize("name", ["pooled", "shared"])
def test_one_run_gives_both_diagonals(name):
    graphs = random_graphs(5)
    graphs.append(graphs[0].copy())
    biased, unbiased = (
        SAMPLED[name](50, diagonal=diagonal, **RAW, **EDGE_LABELS)
        for diagonal in ("biased", "unbiased")
    )
    difference = biased.fit_transform(graphs) - unbiased.fit_transform(graphs)
    expected = np.diag(biased.diagonal_bias_)
    expected[0, 5] = expected[5, 0] = expected[0, 0]
    assert (biased.diagonal_bias_ > 0).all()
    assert_allclose(difference, expected, atol=1e-14)
    assert_array_equal(biased.diagonal_bias_, unbiased.diagonal_bias_)


@pytest.mark.parametrize("name", ["pooled", "shared"])
def test_length_zero_is_exact(name):
    graphs = random_graphs(4)
    gram = SAMPLED[name](1, decay=0, **RAW).fit_transform(graphs)
    assert_allclose(gram, product_graph_gram(graphs, decay=0, boundary=ramp))


@pytest.mark.parametrize("name", ["pooled", "expected"])
@pytest.mark.parametrize(
    "parameters",
    [{"boundary": name} for name in ("uniform", "degree", "random", "normal", "ones")]
    + [{"wl_iterations": 1}, {"weight": None}],
    ids=str,
)
def test_all_kernels_read_graphs_and_draw_boundaries_alike(name, parameters):
    graphs = random_graphs(4, multi=True)
    parameters = parameters | {"degree_label": False, "normalize": False}
    exact = KERNELS["exact"](**parameters).fit_transform(graphs)
    assert relative_error(SAMPLED[name](50_000, **parameters).fit_transform(graphs), exact) < 0.04


@pytest.mark.parametrize(("boundary", "square"), [("random", 4 / 3), ("normal", np.pi / 2)])
def test_random_boundaries_have_their_distributions(boundary, square):
    n = 40_000
    v, w = named_boundary(boundary, np.array([0, n]), np.ones(n), np.ones(1, np.uint64), 0)
    assert_allclose([v.sum(), w.sum()], 1)
    assert_allclose([n * v @ v, n * w @ w, n * v @ w], [square, square, 1], rtol=0.02)


@pytest.mark.parametrize("name", ["expected", "sampled"])
def test_the_block_size_never_changes_the_result(name):
    graphs = random_graphs(5)
    first, *others = (
        SAMPLED[name](70, block_size=b).fit_transform(graphs) for b in (1, 9, 64, 500)
    )
    for gram in others:
        assert_array_equal(gram, first)


@pytest.mark.parametrize("name", ["expected", "sampled"])
def test_gvoys_refuses_a_directed_graph(name):
    with pytest.raises(ValueError, match="Graph 1 is directed.*MCRWKernel"):
        SAMPLED[name]().fit([random_graph(0), random_graph(1, directed=True)])


def test_shared_sampling_warns_of_unseen_labels():
    kernel = SAMPLED["shared"](degree_label=False).fit(random_graphs(3))
    relabelled = random_graph(0)
    relabelled.nodes[0]["label"] = "new"
    with pytest.warns(UserWarning, match="Graph 1 has labels unseen at fit"):
        kernel.transform([random_graph(1), relabelled])


@pytest.mark.parametrize("name", SAMPLED)
@pytest.mark.parametrize("boundary", ["uniform", "degree"])
def test_normalising_the_unlabelled_kernel_warns(name, boundary):
    graphs = [nx.path_graph(4), nx.star_graph(5)]
    with pytest.warns(UserWarning, match="nearly constant"):
        SAMPLED[name](boundary=boundary, **UNLABELLED).fit_transform(graphs)


def test_pooled_sampling_is_accurate_on_molecules(mutag):
    parameters = EDGE_LABELS | {"decay": 0.7, "normalize": False}
    graphs = mutag.graphs[:40]
    gram = MCRWKernel(2000, random_state=0, **parameters).fit_transform(graphs)
    assert relative_error(gram, RandomWalkKernel(**parameters).fit_transform(graphs)) < 0.01
