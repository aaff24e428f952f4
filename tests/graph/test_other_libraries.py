"""Graphs from networkx, GraKeL and PyTorch Geometric, and containers of them."""

from collections import deque

import grakel
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from grakel.datasets.base import read_data
from numpy.testing import assert_allclose, assert_array_equal
from samples import random_graphs

from skgraph import Graph, RandomWalkKernel
from skgraph.graph import graph_array


def gram(X, **parameters):
    return RandomWalkKernel(**{"degree_label": False} | parameters).fit_transform(X)


@pytest.fixture(scope="module")
def pyg():
    return pytest.importorskip("torch_geometric")


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_every_networkx_class_with_any_ids(kind):
    ids = [(0, 1), "b", frozenset([3])]
    g = nx.Graph([(ids[0], ids[1], {"weight": 2}), (ids[1], ids[2]), (ids[2], ids[2])])
    assert Graph.from_networkx(kind(g)) == Graph([[0, 2, 0], [2, 0, 1], [0, 1, 1]], node_ids=ids)


def test_parallel_edges():
    g = nx.MultiGraph()
    for weight, label in [(1, "x"), (2, "x"), (4, "y")]:
        g.add_edge(0, 1, weight=weight, label=label)
    graph = Graph.from_networkx(g)
    assert graph == Graph.from_edges([(0, 1)] * 2, weights=[3, 4], edge_labels=["x", "y"])
    assert graph.adjacency[0, 1] == 7
    assert Graph.from_networkx(g, edge_label=None) == Graph([[0, 7], [7, 0]])
    with pytest.raises(ValueError, match="parallel edges"):
        graph.to_grakel()


def test_named_attributes_and_features():
    g = nx.Graph([(0, 1, {"km": 5, "bond": "="})])
    g.add_nodes_from([(0, {"atom": "C", "q": 1, "xy": [2, 3]}), (1, {"q": 4, "xy": [5, 6]})])
    names = {"weight": "km", "node_label": "atom", "edge_label": "bond"}
    assert Graph.from_networkx(g, **names, node_features=["q", "xy"]) == Graph(
        [[0, 5], [5, 0]],
        node_labels=["C", None],
        edge_labels={(0, 1): "="},
        node_features=[[1, 2, 3], [4, 5, 6]],
    )
    with pytest.raises(ValueError, match="Node 1 has no feature attribute 'atom'"):
        Graph.from_networkx(g, node_label=None, node_features="atom")


@pytest.mark.parametrize("parameter", ["node_label", "edge_label", "weight"])
def test_a_named_attribute_that_no_graph_has(parameter):
    message = f"{parameter}='colour', but no graph has.*They have: 'label'"
    with pytest.raises(ValueError, match=message):
        gram(random_graphs(2), **{parameter: "colour"})
    with pytest.raises(ValueError, match=message):
        Graph.from_networkx(random_graphs(1)[0], **{parameter: "colour"})


def test_an_unread_attribute_warns():
    with pytest.warns(UserWarning, match="every node has 'club'"):
        RandomWalkKernel().fit([nx.karate_club_graph()])


@pytest.mark.parametrize(
    "container",
    [
        tuple,
        iter,
        deque,
        graph_array,
        lambda graphs: (graph for graph in graphs),
        lambda graphs: dict(enumerate(graphs)).values(),
        lambda graphs: pd.Series(graph_array(graphs), index=[5, 3, 4]),
        lambda graphs: pd.DataFrame({"graph": graph_array(graphs)}),
        lambda graphs: [graphs[0], Graph.from_networkx(graphs[1]), graphs[2]],
    ],
)
def test_any_container_of_graphs(container):
    graphs = random_graphs(3)
    kernel = RandomWalkKernel(degree_label=False).fit(container(graphs))
    assert_array_equal(kernel.transform(container(graphs)), gram(graphs))


def test_adjacency_matrices_as_graphs():
    graphs = [nx.path_graph(3), nx.cycle_graph(3), nx.empty_graph(3)]
    stack, expected = np.array([nx.to_numpy_array(g) for g in graphs]), gram(graphs)
    for X in (stack, list(stack), stack.tolist(), map(sp.coo_matrix, stack)):
        assert_array_equal(gram(X), expected)


@pytest.mark.parametrize(
    "one",
    [nx.path_graph(3), Graph(np.eye(3)), np.eye(3), np.eye(3).tolist(), sp.eye(3)],
    ids=lambda one: type(one).__name__,
)
def test_one_graph_where_a_sequence_belongs(one):
    with pytest.raises(TypeError, match=r"wrap it in a list"):
        gram(one)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ({"a": np.eye(2)}, "ordered sequence"),
        (Graph(np.eye(2)).nodes, "node classifiers"),
        ([np.eye(2), None], "Graph 1: it is missing"),
        ([np.eye(2), np.ones((2, 3))], "Graph 1: .*square"),
        ([np.eye(2), nx.Graph([("a", "b", {"weight": -1})])], r"Graph 1: Edge \('a', 'b'\)"),
    ],
)
def test_a_bad_item_is_named(X, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gram(X)


@pytest.mark.parametrize("as_graphs", [False, True])
def test_grakel_data_sets(mutag, mutag_folder, monkeypatch, as_graphs):
    monkeypatch.chdir(mutag_folder.parent)
    items = read_data("MUTAG", as_graphs=as_graphs).data[:8]  # what fetch_dataset returns
    assert_allclose(gram(items), gram(mutag.graphs[:8]))


@pytest.mark.parametrize("as_Graph", [False, True])
def test_grakel_items_from_networkx(mutag, as_Graph):
    graphs = [graph.to_networkx() for graph in mutag.graphs[:5]]
    for g in graphs:
        g.add_node(99, label=0)
        g.edges[0, 1]["weight"] = 3.0
    items = grakel.graph_from_networkx(graphs, "label", "label", "weight", as_Graph=as_Graph)
    assert_allclose(gram(items), gram(graphs))


def test_to_grakel_feeds_its_kernels(mutag, mutag_folder, monkeypatch):
    monkeypatch.chdir(mutag_folder.parent)
    theirs, ours = read_data("MUTAG").data[:8], [graph.to_grakel() for graph in mutag.graphs[:8]]
    for kernel in (grakel.WeisfeilerLehman(), grakel.EdgeHistogram(), grakel.ShortestPath()):
        assert_array_equal(kernel.fit_transform(ours), kernel.fit_transform(theirs))


def test_pyg_data_sets(pyg, mutag, mutag_folder, tmp_path):
    (tmp_path / "MUTAG").mkdir()
    (tmp_path / "MUTAG" / "raw").symlink_to(mutag_folder)
    dataset = pyg.datasets.TUDataset(tmp_path, "MUTAG")[:8]
    assert_allclose(gram(dataset), gram(mutag.graphs[:8]))
    with pytest.raises(TypeError, match="wrap it in a list"):
        gram(dataset[0])


def test_pyg_weights_features_and_targets(pyg):
    from torch import tensor

    x = [[0.5, 1.0], [2.0, 3.0], [4.0, 5.0]]
    data = pyg.data.Data(
        x=tensor(x, requires_grad=True),
        edge_index=tensor([[0, 1], [1, 0]]),
        edge_weight=tensor([2.0, 3.0]),
        y=tensor([0, 1, 0]),
    )
    assert Graph.from_pyg(data) == Graph([[0, 2, 0], [3, 0, 0], [0, 0, 0]], node_features=x)
    with pytest.warns(UserWarning, match="continuous node attributes"):
        gram([data])
    data.edge_index[0, 0] = 3
    with pytest.raises(ValueError, match="unknown node 3"):
        Graph.from_pyg(data)


def test_pyg_data_from_networkx(pyg, mutag):
    graphs = [graph.to_networkx() for graph in mutag.graphs[:4]]
    assert_allclose(gram(map(pyg.utils.from_networkx, graphs)), gram(graphs))
