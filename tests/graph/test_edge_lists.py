import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from skgraph import Graph

PAIRS = [(30, 10), (10, 20)]
PATH = [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize("container", [list, iter, np.array, pd.DataFrame])
def test_nodes_follow_their_first_appearance(container):
    assert Graph.from_edges(container(PAIRS)) == Graph(PATH, node_ids=[30, 10, 20])


@pytest.mark.parametrize("ids", [["ann", "bob", "cy", "007"], [50, 7, 1000, 3]])
def test_tables_are_joined_by_id(ids):
    a, b, c, lone = ids
    edges = pd.DataFrame({"from": [a, b], "to": [b, c], "w": [2.0, 3.0], "kind": ["x", "y"]})
    features = pd.DataFrame({"size": [3.0, 4.0, 1.0, 2.0]}, index=[c, lone, a, b])
    arguments = {
        "weights": edges["w"],
        "edge_labels": edges["kind"],
        "node_features": features,
        "node_labels": pd.Series(["B", "A"], index=[b, a]),
    }
    graph = Graph.from_edges(edges[["from", "to"]], node_ids=ids, **arguments)
    assert graph == Graph(
        [[0, 2, 0, 0], [2, 0, 3, 0], [0, 3, 0, 0], [0, 0, 0, 0]],
        node_features=pd.DataFrame({"size": [1.0, 2, 3, 4]}, index=ids),
        node_labels=["A", "B", None, None],
        edge_labels={(0, 1): "x", (1, 2): "y"},
        node_ids=ids,
    )
    by_features = Graph.from_edges(edges[["from", "to"]], **arguments)
    assert by_features.node_ids.tolist() == [c, lone, a, b]
    assert by_features.node_labels.tolist() == [None, None, "A", "B"]


def test_a_repeated_edge_is_one_edge():
    assert Graph.from_edges([*PAIRS, (10, 30), (10, 20)]) == Graph.from_edges(PAIRS)
    directed = Graph.from_edges([(0, 1), (1, 0), (0, 1)], weights=[2, 3, 2], directed=True)
    assert_array_equal(directed.adjacency.toarray(), [[0, 2], [3, 0]])
    parallel = Graph.from_edges([(0, 1), (1, 0)], weights=[2, 3], edge_labels=["x", "y"])
    assert (parallel.n_edges, parallel.adjacency[0, 1]) == (2, 5)


def test_no_edges():
    assert Graph.from_edges([], node_ids="ab") == Graph(np.zeros((2, 2)), node_ids="ab")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"node_ids": [10, 20]}, "unknown node id 30"),
        ({"node_features": pd.DataFrame({"x": [1, 2]}, index=[10, 30])}, "unknown node id 20"),
        ({"node_features": pd.DataFrame({"x": [1, 2]}, index=[10, 10])}, "duplicate id 10"),
        (
            {"node_ids": [10, 20, 30], "node_features": pd.DataFrame([[1], [2]], index=[10, 30])},
            "no row for node 20",
        ),
        ({"weights": [1]}, "one for each of the 2 edges"),
        ({"weights": [1, "heavy"]}, "must be numbers"),
        ({"weights": [1, -2]}, r"Edge \(10, 20\) has weight -2"),
        ({"edge_labels": ["x"]}, "one label for each of 2 edges"),
        ({"edges": [("a", "b"), ("b", "a")], "weights": [1, 2]}, "listed twice.*1 and 2"),
        ({"edges": [(1, 2, 0.5)]}, "pairs of node ids.*Row 0"),
        ({"edges": np.ones((2, 5))}, "not two columns"),
        ({"edges": pd.DataFrame([["a", "b"], ["b", None]])}, "Row 1 of edges has a missing"),
        ({"edges": [(2, 0), (0, 1)], "node_features": np.eye(3)}, r"node_ids=range\(3\)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        Graph.from_edges(**{"edges": PAIRS} | arguments)
