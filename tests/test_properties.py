import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from samples import KERNELS

from skgraph import GCNRWClassifier, Graph, RandomWalkKernel

pytestmark = pytest.mark.filterwarnings("ignore:The normalised Gram", "ignore:No node has")
LABELS = st.sampled_from([0, 1, "a", (0, "b"), None])
SETTINGS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["geom", "exp"]),
        "decay": st.sampled_from([0, 0.3, 0.9]),
        "wl_iterations": st.integers(0, 2),
        "degree_label": st.booleans(),
        "boundary": st.sampled_from(["uniform", "degree", "ones"]),
        "normalize": st.booleans(),
    }
)


@st.composite
def graphs(draw, directed=False, min_nodes=1):
    n = draw(st.integers(min_nodes, 6))
    A = draw(arrays(float, (n, n), elements=st.sampled_from([0, 0, 1, 0.1, 7]), fill=st.nothing()))
    A = A if directed else np.triu(A) + np.triu(A, 1).T
    return Graph(
        A,
        node_labels=draw(st.lists(LABELS, min_size=n, max_size=n)),
        edge_labels={(i, j): draw(LABELS) for i, j in np.argwhere(np.triu(A)).tolist()},
    )


def reordered(graph, order):
    g = graph.to_networkx()
    shuffled = type(g)()
    shuffled.add_nodes_from((node, g.nodes[node]) for node in order)
    shuffled.add_edges_from(g.edges(data=True))
    return Graph.from_networkx(shuffled)


@pytest.mark.parametrize("name", KERNELS)
@given(X=st.lists(graphs(), min_size=1, max_size=5), settings=SETTINGS)
def test_grams_are_symmetric_and_positive_semidefinite(name, X, settings):
    gram = KERNELS[name](**settings).fit_transform(X)
    assert_array_equal(gram, gram.T)
    assert np.linalg.eigvalsh(gram)[0] >= -1e-9 * gram.max()


@given(st.data(), graphs(directed=True), graphs(directed=True), SETTINGS)
def test_the_exact_kernel_ignores_node_order(data, g, h, settings):
    shuffled = reordered(g, data.draw(st.permutations(range(g.n_nodes))))
    rows = RandomWalkKernel(**settings).fit([g, h]).transform([g, shuffled])
    assert_allclose(rows[1], rows[0], rtol=1e-8)


@given(st.data(), graphs(directed=True, min_nodes=4), st.sampled_from([2, 20]))
def test_gcn_rw_ignores_node_order(data, graph, n_hidden):
    ids = list(range(graph.n_nodes))
    order = data.draw(st.permutations(ids))
    features = np.random.default_rng(0).normal(size=(len(ids), 3))
    scores = [
        GCNRWClassifier(n_hidden, random_state=0)
        .fit(nodes.loc[ids[:4]], [0, 1, 0, 1])
        .decision_function(nodes.loc[ids])
        for nodes in (
            graph.with_node_features(features).nodes,
            reordered(graph, order).with_node_features(features[order]).nodes,
        )
    ]
    assert_allclose(*scores, atol=1e-7)


@given(graphs() | graphs(directed=True))
def test_round_trips(graph):
    edges = list(graph.to_networkx().edges(data=True))
    from_edges = Graph.from_edges(
        [edge[:2] for edge in edges],
        node_ids=graph.node_ids,
        weights=[data["weight"] for *_, data in edges],
        edge_labels=[data.get("label") for *_, data in edges],
        directed=graph.directed,
        node_labels=graph.node_labels,
    )
    for copy in (
        Graph.from_networkx(graph.to_networkx()),
        Graph.from_grakel(graph.to_grakel()),
        pickle.loads(pickle.dumps(graph)),
        from_edges,
    ):
        assert copy == graph
        assert hash(copy) == hash(graph)
