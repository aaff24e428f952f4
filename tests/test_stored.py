"""What users stored with a release must open, whole, in every later one.

Never rewrite a file in ``data/stored``. For a new format, run this module to add one.
"""

import io
import pickle
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from samples import ALLOW_NOISE, CLASSIFIERS, DATA, KERNELS, SAMPLED, random_graphs
from sklearn.base import clone
from sklearn.preprocessing import StandardScaler

import skgraph
from skgraph import (
    Graph,
    KernelFeatures,
    NeighborhoodFeatures,
    NodeFeatureTransformer,
    StackedGCNRWClassifier,
    StackedGCNRWRegressor,
    WalkProfileKernel,
    WalkProfileVectorizer,
)
from skgraph.datasets import make_csbm

pytestmark = ALLOW_NOISE
STORED = DATA / "stored"


def output(model, X):
    for method in ("predict_proba", "decision_function", "transform", "predict"):
        if hasattr(model, method):
            result = getattr(model, method)(X)
            result = getattr(result, "features", result)
            return result.toarray() if sp.issparse(result) else result


def example_graph():
    return Graph.from_edges(
        [("a", 2), (2, (3, "é")), ("a", 2)],
        weights=[1, 2, 3],
        edge_labels=["x", None, (1, "y")],
        node_labels={"a": "é", 2: 5},
        node_features=sp.eye(3),
    )


def things_to_store():
    graphs = list(map(Graph.from_networkx, random_graphs(3)))
    nodes, y = make_csbm(20, n_features=2, random_state=0)
    kernels = [make(20, degree_label=False) for make in SAMPLED.values()]
    kernels += [
        KERNELS["exact"](boundary="normal"),
        KernelFeatures(KERNELS["pooled"](20, wl_iterations=1)),
    ]
    kernels += [WalkProfileKernel(n_steps=2), WalkProfileVectorizer(n_steps=2)]
    models = [make(n_hidden=4) for make in CLASSIFIERS.values()]
    models.append(NodeFeatureTransformer(StandardScaler()))
    models += [make(4, random_state=0) for make in (StackedGCNRWClassifier, StackedGCNRWRegressor)]
    models.append(NeighborhoodFeatures())
    fitted = [(k.fit(graphs), graphs) for k in kernels]
    fitted += [(model.fit(nodes, y), nodes[::2]) for model in models]
    bare, table = nodes.graph.with_node_features(None).nodes, np.arange(20.0)[:, None]
    fitted.append((StackedGCNRWClassifier(4, random_state=0).fit(bare, y), bare))
    featured = [graph.with_node_features(table[: graph.n_nodes]) for graph in graphs]
    fitted.append((WalkProfileKernel(n_steps=1, random_state=0).fit(featured), featured))
    return example_graph(), [(model, X, output(model, X)) for model, X in fitted]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("path", sorted(STORED.glob("*.pickle")), ids=lambda path: path.stem)
def test_stored_graphs_and_estimators_open_and_give_their_results(path):
    graph, fitted = pickle.loads(path.read_bytes())
    assert graph == example_graph()
    for model, X, expected in fitted:
        assert_allclose(output(model, X), expected, rtol=1e-5, atol=1e-6, err_msg=repr(model))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_the_first_release_s_models_predict_and_refit_as_they_did():
    for model, X, y, new, expected in pickle.loads((DATA / "release-5ee1bbb.pickle").read_bytes()):
        # A new fit of MCRWKernel draws in an order that ignores the numbering of nodes.
        refits = [] if "MCRW" in repr(model) else [clone(model).fit(X, y)]
        for fitted in (model, *refits):
            assert_allclose(output(fitted, new), expected, atol=1e-4, err_msg=repr(model))


def test_a_pickle_names_only_public_classes():
    names = set()

    class Recorder(pickle.Unpickler):
        def find_class(self, module, name):
            if module.startswith("skgraph"):
                names.add(name)
            return super().find_class(module, name)

    Recorder(io.BytesIO(pickle.dumps(things_to_store()))).load()
    assert names == set(skgraph.__all__)


if __name__ == "__main__":
    with (STORED / f"{sys.argv[1]}.pickle").open("xb") as file:
        pickle.dump(things_to_store(), file)
