import grakel
import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from oracles import product_graph_gram, ramp
from samples import UNLABELLED, ramp_boundary, random_graphs, reference_cases

from skgraph import RandomWalkKernel
from skgraph.kernels._exact import _gram_solver

GRAPHS, CASES = reference_cases()
SOLVERS = ["auto", "series", "direct", "cg", "gmres", "fixed_point", "sylvester"]
SETTINGS = [
    {},
    UNLABELLED,
    UNLABELLED | {"edge_label": "label"},
    UNLABELLED | {"kind": "exp", "decay": 2.5},
    UNLABELLED | {"transition": "adjacency", "decay": 0.004},
    {"degree_label": False, "decay": 0.9},
    {"degree_label": False, "wl_iterations": 1, "edge_label": None},
    {"wl_iterations": 2, "node_label": None},
    {"degree_label": False, "kind": "exp", "decay": 3},
    {"degree_label": False, "transition": "adjacency", "decay": 0.004},
    {"degree_label": False, "transition": "adjacency", "kind": "exp", "decay": 0.1},
    {"decay": 0},
]
CLASSICAL = UNLABELLED | {"transition": "adjacency", "boundary": "ones", "normalize": False}


def solvers_for(parameters, directed=False):
    if parameters.get("kind") == "exp":
        return SOLVERS[:3]
    labelled = not UNLABELLED.items() <= parameters.items()
    return [s for s in SOLVERS if not ((s == "cg" and directed) or (s == "sylvester" and labelled))]


@pytest.mark.parametrize("case", CASES)
def test_every_solver_gives_the_reference_values(case):
    for solver in solvers_for(case["parameters"]):
        kernel = RandomWalkKernel(solver=solver, boundary=ramp_boundary, **case["parameters"])
        assert_allclose(kernel.fit_transform(GRAPHS), case["gram"], rtol=1e-8, err_msg=solver)


@pytest.mark.parametrize("case", CASES)
def test_the_oracle_gives_the_reference_values(case):
    parameters = {name: value for name, value in case["parameters"].items() if name != "normalize"}
    assert_allclose(product_graph_gram(GRAPHS, boundary=ramp, **parameters), case["gram"], 1e-10)


@pytest.mark.parametrize("parameters", SETTINGS, ids=str)
@pytest.mark.parametrize("multi", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_every_solver_equals_the_product_graph(parameters, directed, multi):
    graphs = random_graphs(4, directed=directed, multi=multi)
    expected = product_graph_gram(graphs, boundary=ramp, **parameters)
    for solver in solvers_for(parameters, directed):
        kernel = RandomWalkKernel(
            solver=solver, boundary=ramp_boundary, normalize=False, **parameters
        )
        assert_allclose(kernel.fit_transform(graphs), expected, rtol=1e-8, err_msg=solver)
        rows = kernel.fit(graphs[1:]).transform(graphs[:2])
        assert_allclose(rows, expected[:2, 1:], rtol=1e-8, err_msg=solver)


@pytest.mark.parametrize("boundary", ["uniform", "degree", "ones"])
@pytest.mark.parametrize("weight", ["weight", None])
def test_named_boundaries_and_normalisation(boundary, weight):
    graphs = [*random_graphs(3), nx.empty_graph(2)]
    parameters = {"boundary": boundary, "weight": weight, "degree_label": False}
    raw = product_graph_gram(graphs, **parameters)
    expected = raw / np.sqrt(np.outer(raw.diagonal(), raw.diagonal()))
    assert_allclose(RandomWalkKernel(**parameters, normalize=False).fit_transform(graphs), raw)
    assert_allclose(RandomWalkKernel(**parameters).fit_transform(graphs), expected)


@pytest.mark.parametrize(
    ("kind", "kernel_type", "decay"), [("geom", "geometric", 0.1), ("exp", "exponential", 0.3)]
)
def test_the_classical_kernel_equals_grakel(mutag, kind, kernel_type, decay):
    graphs = mutag.graphs[:6]
    peer = grakel.RandomWalk(method_type="baseline", kernel_type=kernel_type, lamda=decay)
    expected = peer.fit_transform([graph.to_grakel() for graph in graphs])
    gram = RandomWalkKernel(kind=kind, decay=decay, **CLASSICAL).fit_transform(graphs)
    assert_allclose(gram, expected, rtol=1e-8)


@pytest.mark.parametrize(("kind", "total"), [("geom", 1 / (1 - 0.5)), ("exp", np.exp(0.5))])
def test_the_two_closed_forms(kind, total):
    graphs = [nx.path_graph(4), nx.star_graph(5), nx.lollipop_graph(4, 3)]
    degrees = [np.array([degree for _, degree in g.degree]) for g in graphs]
    for boundary, h in {
        "uniform": [1 / len(g) for g in graphs],
        "degree": [((d / d.sum()) ** 2).sum() for d in degrees],
    }.items():
        kernel = RandomWalkKernel(kind=kind, boundary=boundary, normalize=False, **UNLABELLED)
        assert_allclose(kernel.fit_transform(graphs), total * np.outer(h, h))
        with pytest.warns(UserWarning, match="nearly constant"):
            assert_allclose(kernel.set_params(normalize=True).fit_transform(graphs), 1)


def test_parameters_decide_whether_a_dead_end_absorbs():
    lone = nx.empty_graph(1)
    assert RandomWalkKernel(normalize=False, **UNLABELLED).pair(lone, lone) == pytest.approx(2)
    reading_edges = UNLABELLED | {"edge_label": "label"}
    assert RandomWalkKernel(normalize=False, **reading_edges).pair(lone, lone) == 1


def test_a_divergent_decay_states_the_largest_allowed():
    graphs = [nx.path_graph(3), nx.complete_graph(5)]
    with pytest.raises(ValueError, match=r"graph 1.*largest decay allowed is 0\.062[45]"):
        RandomWalkKernel(decay=0.07, **CLASSICAL).fit(graphs)
    value = RandomWalkKernel(decay=0.06, **CLASSICAL).pair(graphs[1], graphs[1])
    assert value == pytest.approx(25 / (1 - 0.06 * 16))


@pytest.mark.parametrize("solver", ["series", "cg", "gmres", "fixed_point"])
@pytest.mark.parametrize("labels", [UNLABELLED, {"degree_label": False}])
def test_a_solver_that_does_not_converge_raises(solver, labels):
    kernel = RandomWalkKernel(solver=solver, max_iter=1, boundary=ramp_boundary, **labels)
    with pytest.raises(RuntimeError, match="converge.*max_iter=1"):
        kernel.fit_transform(GRAPHS)


@pytest.mark.parametrize(
    ("parameters", "directed", "message"),
    [
        ({"solver": "cg"}, True, "Graph 0 is directed.*MCRWKernel"),
        ({"solver": "sylvester"}, False, "cannot read labels"),
        ({"solver": "gmres", "kind": "exp"}, False, "needs kind='geom'"),
    ],
)
def test_a_solver_refuses_what_it_does_not_cover(parameters, directed, message):
    with pytest.raises(ValueError, match=message):
        RandomWalkKernel(**parameters).fit(random_graphs(2, directed=directed))


@pytest.mark.parametrize(
    ("graph", "unit"), [(nx.cycle_graph(300), "node pairs"), (nx.complete_graph(100), "edges")]
)
def test_direct_refuses_a_large_product_graph(graph, unit):
    with pytest.raises(ValueError, match=f"Graph 1: its product graph.*{unit}.*MCRWKernel"):
        RandomWalkKernel(solver="direct").fit([nx.path_graph(2), graph])


def test_many_labelled_pairs_warn_and_name_the_sampled_kernel(monkeypatch):
    monkeypatch.setattr(_gram_solver, "MANY_PAIRS", 100)
    with pytest.warns(UserWarning, match="190 pairs.*MCRWKernel"):
        RandomWalkKernel().fit_transform(random_graphs(20))
