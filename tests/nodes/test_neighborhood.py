import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from samples import random_graph
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from skgraph import Graph, NeighborhoodFeatures
from skgraph.datasets import make_csbm

AGGREGATES = {
    "mean": lambda values, weights: np.average(values, weights=weights),
    "sum": np.dot,
    "max": lambda values, _: max(values),
    "min": lambda values, _: min(values),
    "std": lambda values, _: np.std(values),
}


def aggregate_by_loops(g, column, name):
    results = []
    for node in g:
        pairs = [(column[x], edge["weight"]) for x, edge in g[node].items()]
        known = [pair for pair in pairs if not np.isnan(pair[0])]
        nothing = np.nan if pairs and name != "sum" else 0
        results.append(AGGREGATES[name](*zip(*known, strict=True)) if known else nothing)
    return results


@parametrize_with_checks([NeighborhoodFeatures()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("container", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("directed", [False, True])
def test_every_named_column_equals_loops_over_networkx(seed, container, directed):
    g = random_graph(seed, directed)
    features = np.random.default_rng(seed).choice([0, 0, -2, 1, 3, np.nan], (len(g), 2))
    ways = {"in_": g.reverse(), "out_": g} if directed else {"": g}
    expected = {"x0": features[:, 0], "x1": features[:, 1]}
    expected |= {f"{way}degree": [len(h[node]) for node in h] for way, h in ways.items()}
    for base, column in list(expected.items()):
        for way, h in ways.items():
            for name in AGGREGATES:
                call, once = way + name, aggregate_by_loops(h, column, name)
                expected[f"{call}({base})"] = once
                expected[f"{call}({call}({base}))"] = aggregate_by_loops(h, once, name)
                for label in set(nx.get_edge_attributes(g, "label").values()):
                    part = h.copy()
                    part.remove_edges_from(e for e in h.edges if h.edges[e]["label"] != label)
                    expected[f"{call}({base}, edge={label})"] = aggregate_by_loops(
                        part, column, name
                    )

    nodes = Graph.from_networkx(g, node_features=container(features)).nodes
    step = NeighborhoodFeatures(aggregates=list(AGGREGATES), by_edge_label=True).fit(nodes)
    names = step.get_feature_names_out()
    assert sorted(names) == sorted(expected)
    for rows in (np.arange(len(g)), [2], [3, 0, 3]):
        table = step.transform(nodes[rows])
        assert sp.issparse(table) == (container is sp.csr_array)
        wanted = np.column_stack([expected[name] for name in names])[rows]
        assert_allclose(sp.csr_array(table).toarray(), wanted, atol=1e-12)


def test_a_table_goes_in_and_comes_out_by_name_as_the_graph_grows():
    people = pd.DataFrame({"age": [30, 50, 10], "degree": [1, 0, 0]}, index=list("abc"))
    step = NeighborhoodFeatures(1, aggregates=["mean"]).set_output(transform="pandas")
    step.fit(Graph.from_edges([("a", "b")], node_features=people[:2]).nodes)
    grown = Graph.from_edges([("a", "b"), ("a", "c")], node_features=people)
    table = step.transform(grown.nodes.loc[["c", "a"]])
    assert table["mean(age)"].to_dict() == {"c": 30, "a": 30}
    assert table["graph_degree"].tolist() == [1, 2]


def test_boosting_in_a_nested_search_gains_from_the_edges():
    X, y = make_csbm(300, n_features=4, random_state=0)
    model = make_pipeline(NeighborhoodFeatures(), HistGradientBoostingClassifier(max_iter=10))
    search = GridSearchCV(model, {"neighborhoodfeatures__n_hops": [0, 1]}, cv=2)
    assert cross_val_score(search, X, y, cv=2).min() > 0.8
    assert search.fit(X, y).best_params_ == {"neighborhoodfeatures__n_hops": 1}


@pytest.mark.parametrize(
    "parameters",
    [{"n_hops": -1}, {"aggregates": "mean"}, {"aggregates": ["mode"]}, {"direction": "up"}],
    ids=str,
)
def test_a_parameter_out_of_range_is_named(parameters):
    with pytest.raises((TypeError, ValueError), match=next(iter(parameters))):
        NeighborhoodFeatures(**parameters).fit(np.eye(2))
