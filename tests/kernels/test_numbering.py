"""The numbering of a graph's nodes changes no entry."""

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose
from samples import ALLOW_NOISE, KERNELS, random_graphs

from skgraph import Graph, KernelFeatures, MCRWKernel
from skgraph.datasets import fetch_tu

pytestmark = ALLOW_NOISE


def renumbered(g, seed):
    rng, copy = np.random.default_rng(seed), type(g)()
    nodes, edges = list(g.nodes(data=True)), list(g.edges(data=True))
    copy.add_nodes_from(nodes[at] for at in rng.permutation(len(nodes)))
    copy.add_edges_from(edges[at] for at in rng.permutation(len(edges)))
    return copy


def marked_path():
    """Its colours take far more rounds to settle than a walk has steps."""
    g = nx.path_graph(300)
    nx.set_node_attributes(g, {node: int(node in (40, 47, 200)) for node in g}, "label")
    return g


UNDIRECTED = [
    *random_graphs(6, multi=True),
    marked_path(),
    nx.grid_2d_graph(30, 40),
    nx.frucht_graph(),  # One colour, and no symmetry.
    nx.barabasi_albert_graph(400, 2, seed=0),
    nx.disjoint_union(nx.cycle_graph(6), nx.star_graph(40)),
    nx.empty_graph(3),
]


@pytest.mark.parametrize("name", ["pooled", "shared", "expected"])
@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"degree_label": False, "edge_label": None},
        {"wl_iterations": 2, "boundary": "degree"},
        {"kind": "exp", "decay": 3, "normalize": False},
        {
            "boundary": lambda graph: (
                np.array(graph.node_ids == 0) + 1,
                np.diff(graph.adjacency.indptr) + 1,
            )
        },
    ],
    ids=lambda parameters: ", ".join(parameters),
)
def test_a_renumbered_graph_gets_the_same_row(name, parameters):
    graphs = UNDIRECTED + random_graphs(6, directed=True, multi=True) * (name != "expected")
    kernel = KERNELS[name](100, **parameters)
    gram = kernel.fit_transform(graphs)
    for seed in range(2):
        assert_allclose(kernel.transform([renumbered(g, seed) for g in graphs]), gram, atol=1e-12)


def test_graphs_of_different_colours_draw_differently():
    atlas = [g for g in nx.graph_atlas_g()[1:] if len(g) <= 6]
    keys = MCRWKernel(degree_label=False).fit(atlas).keys_
    for g in atlas:
        nx.set_node_attributes(g, "", "start")
    colours = [nx.weisfeiler_lehman_graph_hash(g, node_attr="start", iterations=6) for g in atlas]
    assert len(set(keys)) == len(set(colours)) == len(set(zip(keys, colours, strict=True))) > 200


def test_large_real_graphs(data_home):
    graphs, rng = fetch_tu("DD", download_if_missing=False).graphs[:40], np.random.default_rng(0)
    orders = [rng.permutation(graph.n_nodes) for graph in graphs]
    others = [
        Graph(graph.adjacency[order][:, order], node_labels=graph.node_labels[order])
        for graph, order in zip(graphs, orders, strict=True)
    ]
    features = KernelFeatures(MCRWKernel(random_state=0))
    assert abs(features.fit_transform(graphs) - features.transform(others)).max() < 1e-12
