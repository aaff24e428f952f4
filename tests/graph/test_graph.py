import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

from skgraph import Graph

A = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 1]])
SPARSE_TYPES = [
    getattr(sp, f"{layout}_{kind}")
    for layout in ("csr", "csc", "coo", "lil", "dok", "dia", "bsr")
    for kind in ("array", "matrix")
]


def read_only(array):
    array = np.array(array, dtype=float)
    array.setflags(write=False)
    return array


@pytest.mark.parametrize(
    "convert",
    [np.ndarray.tolist, np.asfortranarray, read_only, pd.DataFrame, *SPARSE_TYPES]
    + [lambda matrix, dtype=dtype: matrix.astype(dtype) for dtype in (bool, np.uint8, np.float32)],
)
def test_every_kind_of_matrix_gives_one_graph(convert):
    graph = Graph(convert(A))
    assert graph == Graph(A)
    assert hash(graph) == hash(Graph(A))
    assert isinstance(graph.adjacency, sp.csr_array)
    assert graph.adjacency.has_canonical_format
    assert_array_equal(graph.adjacency.toarray(), A)
    assert (graph.n_nodes, graph.n_edges, graph.directed) == (3, 3, False)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_unsorted_repeated_and_zero_entries(layout):
    data, indices, indptr = [0, 1, 1, 0.25, 0.75, 1, 1], [2, 1, 2, 0, 0, 2, 1], [0, 2, 5, 7]
    matrix = sp.csr_array((data, indices, indptr)).asformat(layout)
    before = matrix.data.copy()
    assert Graph(matrix) == Graph(A)
    assert_array_equal(matrix.data, before)


def test_a_table_whose_columns_are_in_another_order():
    table = pd.DataFrame(A, index=list("abc"), columns=list("abc"))
    assert Graph(table[["c", "a", "b"]]) == Graph(A, node_ids="abc")


def test_a_graph_is_immutable():
    adjacency, features = A.astype(float), np.eye(3)
    graph = Graph(adjacency, node_features=features, node_labels=[1, 2, 3])
    adjacency[:], features[:] = 0, 0
    graph.adjacency.data[:] = 0
    for array in (graph.node_features, graph.node_labels):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 5
    with pytest.raises(AttributeError):
        graph.adjacency = adjacency
    assert graph == Graph(A, node_features=np.eye(3), node_labels=[1, 2, 3])


@pytest.mark.parametrize(
    "other",
    [
        Graph(2 * A),
        Graph(np.triu(A)),
        Graph(A, node_labels=[0, 0, 0]),
        Graph(A, edge_labels={(0, 1): "x"}),
        Graph(A, node_features=np.eye(3)),
        Graph(A, node_ids="abc"),
        A.tolist(),
    ],
    ids=str,
)
def test_any_difference_of_content_makes_graphs_unequal(other):
    assert Graph(A) != other


def test_labels_of_mixed_types():
    assert Graph(A, node_labels=[1, 1.0, np.int64(1)]) == Graph(A, node_labels=[1, 1, 1])
    assert Graph(A, node_labels=[1, 1, 1]) != Graph(A, node_labels=["1", "1", "1"])
    labels = Graph(A, node_labels=[np.str_("a"), (1.0, "b"), np.nan]).node_labels
    assert labels.tolist() == ["a", (1, "b"), None]


def test_one_direction_labels_an_undirected_edge():
    graph = Graph(A, edge_labels={(0, 1): "x"})
    assert graph == Graph(A, edge_labels={(0, 1): "x", (1, 0): "x"})
    assert not graph.directed
    assert Graph(A, edge_labels={(0, 1): "x", (1, 0): "y"}).directed


def test_features_keep_their_form():
    table = pd.DataFrame({"age": [1, 2, 3], "city": list("xyx")})
    pd.testing.assert_frame_equal(Graph(A, node_features=table).node_features, table)
    assert sp.issparse(Graph(A).with_node_features(sp.coo_matrix(A)).node_features)
    assert Graph(A, node_features=table).with_node_features(None) == Graph(A)


def test_an_array_of_graphs_is_one_dimensional():
    assert np.array([Graph(A), Graph(A)]).shape == (2,)


def test_pickling_keeps_the_content_and_drops_the_caches():
    graph = Graph(A, node_features=sp.eye(3), node_labels="xyx", node_ids=["a", (1, 2), 3])
    before = pickle.dumps(graph)
    assert repr(graph) == "Graph(3 nodes, 3 edges, undirected, 3 features, node labels)"
    graph.nodes.loc[["a"]]
    assert pickle.dumps(graph) == before
    assert pickle.loads(before) == graph


def test_a_pickle_of_a_later_format_is_refused():
    with pytest.raises(ValueError, match="upgrade"):
        object.__new__(Graph).__setstate__(Graph(A).__getstate__() | {"format": 99})


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("weight", [-1, np.nan, np.inf])
def test_a_bad_weight_names_its_edge(container, weight):
    with pytest.raises(ValueError, match=r"Edge \(1, 0\) has weight.*remove or rescale"):
        Graph(container([[0, 1], [weight, 0]]))


@pytest.mark.parametrize("container", [np.asarray, sp.csr_array, pd.DataFrame])
def test_a_feature_may_be_missing_but_not_infinite(container):
    assert Graph(A, node_features=container([[0], [1], [np.nan]])).nodes.shape == (3, 1)
    with pytest.raises(ValueError, match="Node 'c' has an infinite value in the feature column 0"):
        Graph(A, node_features=container([[0], [1], [np.inf]]), node_ids="abc")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"adjacency": np.ones((3, 2))}, "must be square.*from_edges"),
        ({"adjacency": A * 1j}, "real numbers"),
        ({"node_features": np.ones((2, 4))}, "one row for each of the 3 nodes"),
        ({"node_features": np.ones(3)}, "two axes"),
        ({"node_features": [["a"]] * 3}, "real numbers"),
        ({"node_labels": [1, 2]}, "2 entries for 3 nodes"),
        ({"node_labels": [1, 2, 0.5]}, "node 2, the label 0.5.*bin"),
        ({"node_labels": {7: "x"}}, "unknown node id 7"),
        ({"edge_labels": {(0, 2): "x"}}, r"\(0, 2\), which is not an edge"),
        ({"node_ids": "aba"}, "duplicate id 'a'"),
        ({"node_ids": "ab"}, "2 entries"),
        ({"node_ids": ["a", "b", None]}, "id is missing"),
    ],
    ids=str,
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        Graph(**{"adjacency": A} | arguments)


@pytest.mark.parametrize("directed", [False, True])
def test_edges_come_back_with_their_weights_and_labels(directed):
    edges, weights, labels = [["a", "b"], ["a", "b"], ["b", "b"]], [1, 2, 3], ["x", "y", None]
    graph = Graph.from_edges(edges, weights=weights, edge_labels=labels, directed=directed)
    listed = zip(graph.edges.tolist(), graph.edge_weights, graph.edge_labels, strict=True)
    assert sorted(listed) == list(zip(edges, weights, labels, strict=True))
    assert graph.has_node_ids
    plain = Graph([[0, 2], [2, 0]])
    assert (plain.edges.tolist(), plain.edge_labels, plain.has_node_ids) == ([[0, 1]], None, False)
