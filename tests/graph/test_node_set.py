import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.preprocessing import StandardScaler

from skgraph import Graph, NodeSet

FEATURES = np.arange(8.0).reshape(4, 2)
GRAPH = Graph(np.ones((4, 4)), node_features=FEATURES, node_ids="abcd")
NODES = GRAPH.nodes


@pytest.mark.parametrize(
    "selection",
    [
        NODES[[1, 3]],
        NODES[[1, -1]],
        NODES[1::2],
        NODES[[False, True, False, True]],
        NODES[np.array([1, 3]), ...],
        NODES[1:][[0, 2], :],
        NODES.loc[["b", "d"]],
        NODES.drop(["c", "a"]),
    ],
)
def test_a_selection_keeps_the_whole_graph(selection):
    assert selection.graph is GRAPH
    assert (len(selection), selection.shape, selection.ids.tolist()) == (2, (2, 2), ["b", "d"])
    assert_array_equal(selection.features, FEATURES[[1, 3]])
    assert_array_equal(pickle.loads(pickle.dumps(selection)).indices, [1, 3])


@pytest.mark.parametrize(
    ("misuse", "remedy"),
    [
        (lambda: NODES[0], r"nodes\[\[0\]\]"),
        (lambda: NODES[["a"]], r"\.loc"),
        (lambda: NODES[:, 0], r"\.features"),
        (lambda: list(NODES), r"\.ids"),
        (lambda: np.asarray(NODES), "NodeFeatureTransformer"),
        (lambda: StandardScaler().fit(NODES), "NodeFeatureTransformer"),
        (lambda: NODES.loc["a"], "list of ids"),
        (lambda: NODES.loc[[True, False]], "mask"),
    ],
)
def test_misuse_names_the_remedy(misuse, remedy):
    with pytest.raises(TypeError, match=remedy):
        misuse()


def test_unknown_nodes():
    for select in (NODES[:2].loc.__getitem__, NODES[:2].drop):
        for node in "dz":
            with pytest.raises(KeyError, match=f"Unknown id '{node}'"):
                select(["a", node])
    with pytest.raises(IndexError, match="between 0 and 3"):
        NodeSet(GRAPH, [4])
