import numpy as np
import pytest

from skgraph.datasets import make_csbm, make_graphs


@pytest.mark.parametrize("homophily", [0, 0.3, 0.9])
def test_the_block_model_has_its_parameters(homophily):
    nodes, y = make_csbm(6000, n_classes=3, homophily=homophily, feature_signal=2, random_state=0)
    sources, targets = nodes.graph.adjacency.nonzero()
    assert np.bincount(y).tolist() == [2000] * 3
    assert np.mean(y[sources] == y[targets]) == pytest.approx(homophily, abs=0.01)
    assert len(sources) / 6000 == pytest.approx(10, abs=0.1)
    means = np.array([nodes.features[y == c].mean(axis=0) for c in range(3)])
    distances = np.linalg.norm(means - np.roll(means, 1, axis=0), axis=1)
    assert np.sqrt(np.mean(distances**2)) == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(
    ("graph_type", "n_edges"), [("er", 99), ("ba", 5 * 95), ("ws", 500), ("sbm", 367.5 + 50)]
)
def test_graphs_have_their_default_density_and_their_own_seed(graph_type, n_edges):
    graphs = make_graphs(10, 100, graph_type=graph_type, n_edge_labels=3, random_state=4)
    assert np.mean([graph.n_edges for graph in graphs]) == pytest.approx(n_edges, rel=0.1)
    assert len(set(graphs)) == 10
    assert (
        graphs[2] == make_graphs(1, 100, graph_type=graph_type, n_edge_labels=3, random_state=6)[0]
    )
    assert {label for *_, label in graphs[0].to_networkx().edges(data="label")} == {0, 1, 2}


@pytest.mark.parametrize(
    "parameters",
    [
        {"p_er": 2},
        {"ba_m": 128, "graph_type": "ba"},
        {"ws_k": 3, "graph_type": "ws"},
        {"n_nodes": 1},
    ],
)
def test_a_parameter_out_of_range_is_named(parameters):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        make_graphs(**parameters)
