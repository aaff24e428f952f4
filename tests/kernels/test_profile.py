import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from oracles import cells_by_node, min_max_gram, profile_by_node
from rdkit import Chem
from samples import KERNELS, random_graph, random_graphs
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from skgraph import Graph, WalkProfileKernel, WalkProfileVectorizer
from skgraph.kernels._common import _gram, inner_products, sums_of_minima
from skgraph.kernels._profile import _base, _node_features


def with_features(graphs, whole=False):
    """Whole numbers make many nodes equally near to two centres."""
    rng = np.random.default_rng(0)
    for g in graphs:
        for data in g.nodes.values():
            data["x"] = rng.integers(3, size=2) if whole else rng.normal([5, 0], [1, 100])
    return graphs


def renumbered(g, seed=0):
    copy, nodes = type(g)(), list(g.nodes(data=True))
    copy.add_nodes_from(nodes[i] for i in np.random.default_rng(seed).permutation(len(g)))
    copy.add_edges_from(g.edges(data=True))
    return copy


def path(n_nodes, features=None):
    return Graph(nx.to_numpy_array(nx.path_graph(n_nodes)), node_features=features)


@pytest.mark.parametrize("kind", [{}, {"directed": True}, {"multi": True}], ids=str)
@pytest.mark.parametrize(("wl_iterations", "n_steps"), [(3, 6), (0, 0), (1, 2)])
def test_subtrees_and_walks_equal_their_definitions(kind, wl_iterations, n_steps):
    graphs = [*random_graphs(10, **kind), nx.empty_graph(1), nx.empty_graph(3)]
    graphs.append(nx.relabel_nodes(nx.gnm_random_graph(25, 60, seed=0), str))
    nx.set_node_attributes(graphs[-1], {x: "CNOPS"[int(x) % 5] for x in graphs[-1]}, "label")
    views = [profile_by_node(g, wl_iterations, n_steps) for g in graphs]
    expected = sum(min_max_gram([view[at] for view in views]) for at in (0, 1)) / 2
    kernel = WalkProfileKernel(wl_iterations=wl_iterations, n_steps=n_steps)
    assert_allclose(kernel.fit_transform(graphs), expected, atol=1e-12)
    # What the fitted graphs lack still counts in the maxima.
    assert_allclose(kernel.fit(graphs[:2]).transform(graphs), expected[:, :2], atol=1e-12)
    assert kernel.pair(*graphs[3:5]) == pytest.approx(expected[3, 4])


def test_the_feature_view_equals_its_definition():
    graphs = with_features(random_graphs(9, directed=True))
    kernel = WalkProfileKernel(node_features="x", feature_weight=0.3, random_state=0)
    gram = kernel.fit(graphs[:6]).transform(graphs)
    features = [np.array([x for _, x in g.nodes(data="x")]) for g in graphs]
    fitted = np.concatenate(features[:6])
    xs = [(x - fitted.mean(axis=0)) / fitted.std(axis=0) for x in features]
    centres, _, bounds = kernel.partitions_[2:]
    assert np.diff(bounds).tolist() == [4] * 8 + [16] * 8 + [len(fitted)] * 16
    assert np.abs(centres[:, None] - np.concatenate(xs[:6])).max(axis=2).min(axis=1).max() < 1e-4
    pairs = zip(graphs, xs, strict=True)
    cells = min_max_gram([cells_by_node(g, x, *kernel.partitions_[2:]) for g, x in pairs])
    structure = kernel.set_params(feature_weight=0).fit_transform(graphs)
    assert_allclose(gram, (0.7 * structure + 0.3 * cells)[:, :6], atol=1e-12)


@pytest.mark.parametrize("whole", [False, True])
def test_the_gram_is_a_function_of_the_graphs(whole, monkeypatch):
    graphs = with_features(random_graphs(150), whole)
    kernel = WalkProfileKernel(node_features="x", random_state=0)
    gram = kernel.fit_transform(graphs)
    assert_array_equal(gram, gram.T)
    assert_array_equal(gram.diagonal(), 1)
    assert gram.min() >= 0
    assert np.linalg.eigvalsh(gram).min() > -1e-12
    assert_array_equal(pickle.loads(pickle.dumps(kernel)).transform(graphs[::-1]), gram[::-1])
    assert_array_equal(kernel.transform([graphs[4]]), gram[[4]])
    shuffled = kernel.fit_transform(list(map(renumbered, graphs[::-1])))
    assert_allclose(shuffled[::-1, ::-1], gram, rtol=0, atol=1e-12)
    monkeypatch.setattr(_base, "BATCH_SIZE", 300)
    assert_array_equal(kernel.set_params(n_jobs=2, verbose=1).fit_transform(graphs), gram)


def test_the_form_and_units_of_features_do_not_matter():
    tables = [np.random.default_rng(n).normal(size=(n, 2)) for n in range(3, 9)]
    kernel = WalkProfileKernel(random_state=0)
    expected = kernel.fit_transform([path(len(x), x) for x in tables])

    def frame(x):
        return pd.DataFrame(x, columns=["a", "b"])[["a", "b"] if len(x) % 2 else ["b", "a"]]

    for form in (sp.csr_array, frame, lambda x: x * [1000, 0.01] + 7):
        assert_array_equal(kernel.fit_transform([path(len(x), form(x)) for x in tables]), expected)


@pytest.mark.parametrize("n_rows", [3, 301])
def test_sparse_sums_equal_dense_ones(n_rows):
    rng = np.random.default_rng(0)
    shares = rng.random(3 * _gram.BLOCK_COLUMNS) ** 3
    rows, fitted = (
        rng.random((n, len(shares))) * (rng.random((n, len(shares))) < shares)
        for n in (n_rows, 137)
    )
    right = sp.csr_array(fitted)
    for dense, left in ((rows, sp.csr_array(rows)), (fitted, right)):
        minima = [np.minimum(row, fitted).sum(axis=1) for row in dense]
        assert_allclose(sums_of_minima(left, right, 2), minima)
        assert_allclose(inner_products(left, right, 2), dense @ fitted.T)


def test_the_vectorizer_holds_the_kernel_s_counts():
    graphs = with_features(random_graphs(8))
    vectorizer = WalkProfileVectorizer(node_features="x", random_state=0)
    counts = vectorizer.fit_transform(graphs).toarray()
    assert_array_equal(vectorizer.transform(graphs).toarray(), counts)
    gram = 0
    for view, share in (("subtrees", 0.25), ("walks", 0.25), ("features", 0.5)):
        a = counts[:, vectorizer.views_ == view]
        gram += (
            share * np.minimum(a[:, None], a).sum(axis=2) / np.maximum(a[:, None], a).sum(axis=2)
        )
    kernel = WalkProfileKernel(node_features="x", random_state=0)
    assert_allclose(kernel.fit_transform(graphs), gram)
    names = vectorizer.get_feature_names_out()
    assert len(set(names)) == counts.shape[1]
    for min_df in (3, 0.3):
        fewer = clone(vectorizer).set_params(min_df=min_df)
        common = (counts > 0).sum(axis=0) >= 3
        assert_array_equal(fewer.fit_transform(graphs).toarray(), counts[:, common])
        assert_array_equal(fewer.get_feature_names_out(), names[common])
    assert "features" not in vectorizer.set_params(use_features=False).fit(graphs).views_


def test_names_say_what_is_counted():
    graph = Graph.from_edges([(0, 1), (1, 2)], node_labels=[1, "1", 1])
    vectorizer = WalkProfileVectorizer(wl_iterations=1, n_steps=2)
    counts = vectorizer.fit_transform([graph]).toarray()[0]
    named = dict(zip(vectorizer.get_feature_names_out(), counts, strict=True))
    assert named["count of 1"] == named["1-step walk from 1 to '1'"] == 2
    assert named["count of '1' of degree 2"] == named["1-step walk from '1' to 1"] == 1
    assert named["2-step walk from 1 of degree 1 to 1 of degree 1"] == 2
    subtrees = {name.split(" at ")[1]: n for name, n in named.items() if "depth-1 subtree" in name}
    assert subtrees == {"1": 2, "'1'": 1}


def test_nodes_share_their_graph_s_row():
    graphs = with_features(random_graphs(12, directed=True))
    vectorizer = WalkProfileVectorizer(node_features="x", random_state=0)
    model = make_pipeline(vectorizer, Ridge()).fit(graphs[:10], np.arange(10))
    for g in graphs[8:]:
        by_node = vectorizer.transform_nodes(g)
        assert_allclose(by_node.sum(axis=0), vectorizer.transform([g]).toarray()[0])
        shares = by_node @ model[-1].coef_
        assert_allclose(shares.sum() + model[-1].intercept_, model.predict([g]))
    by_node = vectorizer.transform_nodes(graphs[0]).toarray()
    for view, expected in zip(("subtrees", "walks"), profile_by_node(graphs[0]), strict=False):
        for row, counts in zip(by_node[:, vectorizer.views_ == view], expected, strict=True):
            assert_allclose(sorted(row[row > 0]), sorted((+counts).values()))


def test_searches_and_other_models(mutag):
    svm = make_pipeline(WalkProfileKernel(), SVC(kernel="precomputed", C=10))
    models = [GridSearchCV(svm, {"walkprofilekernel__n_steps": [2, 6]}, cv=2)]
    models += [
        make_pipeline(WalkProfileVectorizer(), last)
        for last in (RandomForestClassifier(30, random_state=0), LinearSVC(C=0.01))
    ]
    for model in models:
        assert cross_val_score(model, mutag.graphs, mutag.target, cv=3).mean() > 0.77


def test_molecules():
    acetate, benzene = map(Chem.MolFromSmiles, ["CC(=O)[O-]", "c1ccccc1"])
    graph = Graph.from_rdkit(acetate)
    atoms = [("C", 3, 0, 0, 0), ("C", 0, 0, 0, 0), ("O", 0, 0, 0, 0), ("O", 0, -1, 0, 0)]
    assert graph.node_labels.tolist() == atoms
    assert graph.edges.tolist() == [[0, 1], [1, 2], [1, 3]]
    assert graph.edge_labels.tolist() == ["SINGLE", "DOUBLE", "SINGLE"]
    assert set(Graph.from_rdkit(benzene).node_labels) == {("C", 1, 0, 1, 1)}
    mols = pd.Series([acetate, benzene, Chem.MolFromSmiles("[Na+].[Cl-]")])
    for make in [WalkProfileKernel, *KERNELS.values()]:
        assert_array_equal(
            make().fit_transform(mols), make().fit_transform(mols.map(Graph.from_rdkit))
        )


@pytest.mark.parametrize("make", [WalkProfileKernel, WalkProfileVectorizer])
@pytest.mark.parametrize(
    ("second", "message"),
    [
        (None, "Graph 1: .*SMILES"),
        ("CCO", "Graph 1: .*MolFromSmiles"),
        (Chem.MolFromSmiles("CC", sanitize=False), "Graph 1: .*SanitizeMol"),
        (nx.Graph(), "Graph 1 has no nodes"),
        (path(2), "Graph 1 has no node features, but .* 1. .*pass \\w+=(0|False)"),
        (path(2, np.eye(2)), "Graph 1 has 2 node features"),
        (path(2, pd.DataFrame({"b": [1, 2]})), r"Graph 1 has the node features \['b'\]"),
        (path(2, pd.DataFrame({"a": ["x", "y"]})), "Graph 1: .*column 'a'.*not numbers"),
        (Graph(sp.eye(2001), node_labels=range(2001)), "Graph 1 has 2,001 distinct.*n_steps=0"),
    ],
)
def test_bad_input_names_its_graph(make, second, message):
    first = path(2, pd.DataFrame({"a": [1, 2]}))
    model = make().fit([first])
    for method in (model.transform, model.fit):
        with pytest.raises((TypeError, ValueError), match=message):
            method([first, second])
    with pytest.raises(NotFittedError):
        model.transform([first])


def test_the_remedies_of_the_limits_work(monkeypatch):
    named = Graph(sp.eye(3000), node_labels=range(3000))
    for remedy in ({"n_steps": 0}, {"node_label": None}):
        assert WalkProfileKernel(**remedy).fit_transform([named]).tolist() == [[1]]
    monkeypatch.setattr(_node_features, "MAX_ENTRIES", 8)
    with pytest.raises(ValueError, match="limit is 8 values.*feature_weight=0"):
        WalkProfileKernel().fit([path(3, np.eye(3))])
    WalkProfileKernel(feature_weight=0).fit([path(3, np.eye(3)), path(2)])


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        (WalkProfileKernel, "wl_iterations", -1),
        (WalkProfileKernel, "n_steps", 1.5),
        (WalkProfileKernel, "feature_weight", 2),
        (WalkProfileKernel, "node_features", np.eye(2)),
        (WalkProfileVectorizer, "use_features", "no"),
        (WalkProfileVectorizer, "min_df", 0),
        (WalkProfileVectorizer, "min_df", 2),
    ],
)
def test_a_parameter_out_of_range_is_named(make, name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        make(**{name: value}).fit([random_graph(0)])
