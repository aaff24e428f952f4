"""One graph arrives whole through every library, file and table."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose

from skgraph import GCNRWClassifier, Graph, MCRWKernel, RandomWalkKernel, WalkProfileKernel

TABLES = {
    "pandas": pd.DataFrame,
    "nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "arrow-backed": lambda columns: pd.DataFrame(columns).convert_dtypes(dtype_backend="pyarrow"),
    "polars": pl.DataFrame,
    "arrow": pa.table,
}


def drawn(seed):
    rng, g = np.random.default_rng(seed), nx.gnm_random_graph(8, 12, seed=seed)
    for data in [*g.nodes.values(), *g.edges.values()]:
        data["label"] = int(rng.integers(3))
    for data in g.edges.values():
        data["weight"] = int(rng.integers(1, 9)) / 4
    return g


def through_graphml(g):
    return nx.parse_graphml("".join(nx.generate_graphml(g)))


def through_table(make):
    def convert(g):
        table = make(nx.to_pandas_edgelist(g, "from", "to").to_dict("list"))
        columns = {"source": "from", "target": "to", "weights": "weight", "edge_labels": "label"}
        labels = dict(g.nodes(data="label"))
        return Graph.from_edges(table, **columns, node_ids=list(g)[::-1], node_labels=labels)

    return convert


def as_data(g=None, **fields):
    torch, pyg = pytest.importorskip("torch"), pytest.importorskip("torch_geometric")
    edges = torch.tensor(list((g or nx.path_graph(3)).to_directed().edges)).T
    fields = {name: torch.tensor(np.array(value)) for name, value in fields.items()}
    return pyg.data.Data(edge_index=edges, num_nodes=len(g or range(3)), **fields)


def through_pyg(g):
    arcs = list(g.to_directed().edges.values())
    return as_data(
        g,
        x=np.eye(3)[[label for _, label in g.nodes(data="label")]],
        edge_attr=np.eye(3)[[arc["label"] for arc in arcs]],
        edge_weight=[arc["weight"] for arc in arcs],
    )


ROUTES = {name: through_table(make) for name, make in TABLES.items()} | {
    "graphml": through_graphml,
    "grakel": lambda g: Graph.from_networkx(g).to_grakel(),
    "pyg": through_pyg,
}


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("seed", range(3))
def test_every_route_gives_the_same_gram(route, seed):
    graphs = [drawn(10 * seed + index) for index in range(5)]
    for kernel in (
        MCRWKernel(random_state=0),
        RandomWalkKernel(),
        WalkProfileKernel(feature_weight=0),
    ):
        gram = kernel.fit_transform(graphs)
        assert_allclose(kernel.transform(map(ROUTES[route], graphs)), gram, atol=1e-12)


@pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)
def test_feature_tables_and_their_errors(make):
    def scores(columns):
        nodes = Graph(np.eye(4), node_features=columns).nodes
        return GCNRWClassifier(5, random_state=0).fit(nodes, [0, 0, 1, 1]).decision_function(nodes)

    columns = {"age": [1, 2, 3, 4], "new": [True, False, True, True]}
    assert_allclose(scores(make(columns)), scores(np.array([*columns.values()]).T))
    for name, values in (("age", [1, None, 3, 4]), ("town", list("abab"))):
        with pytest.raises(ValueError, match=f"column '{name}'"):
            scores(make(columns | {name: values}))


@pytest.mark.parametrize("make", TABLES.values(), ids=TABLES)
def test_repeated_payments(make):
    table = make({"sum": [5, 7, 1], "to": list("bba"), "by": list("aab")})
    ends = {"source": "by", "target": "to"}
    added = Graph.from_edges(table, **ends, weights="sum", repeats="sum", directed=True)
    assert added == Graph([[0, 12], [1, 0]], node_ids="ab")
    assert Graph.from_edges(table, **ends, repeats="count").edge_weights.tolist() == [3]
    with pytest.raises(ValueError, match="repeats='sum'"):
        Graph.from_edges(table, **ends, weights="sum")


@pytest.mark.parametrize(
    "names", [np.arange(3000) * 7, np.arange(3000).astype(str)], ids=["ints", "text"]
)
def test_a_long_edge_table_equals_networkx(names):
    pairs = names[np.random.default_rng(0).integers(3000, size=(5000, 2))]
    assert Graph.from_edges(pd.DataFrame(pairs)) == Graph.from_networkx(nx.Graph(pairs.tolist()))


def test_a_matrix_that_is_symmetric_but_for_rounding():
    assert not Graph([[0, 0.3], [0.1 + 0.2, 0]]).directed
    assert Graph([[0, 0.3], [0.3001, 0]]).directed


def test_graphml_defaults_are_read():
    g = nx.path_graph(2)
    g.graph.update(node_default={"label": "C"}, edge_default={"weight": 3.0})
    g.nodes[1]["label"] = "O"
    graph = Graph.from_networkx(g)
    assert (graph.node_labels.tolist(), graph.edge_weights.tolist()) == (["C", "O"], [3])


def test_names_as_labels_and_a_capital_weight_warn():
    file = io.BytesIO()
    nx.write_gexf(nx.relabel_nodes(nx.path_graph(4), "n{}".format), file)
    with pytest.warns(UserWarning, match="its own name.*node_label=None"):
        Graph.from_networkx(nx.read_gexf(io.BytesIO(file.getvalue())))
    with pytest.warns(UserWarning, match="weight='Weight'"):
        Graph.from_networkx(nx.Graph([(0, 1, {"Weight": 2})]))


def test_a_row_of_x_means_the_same_beside_any_others():
    for others in ([[0, 0, 1], [1, 0, 0]], [[1, 1, 0], [0, 0, 0]], [[0.5, 0, 1], [2, 2, 2]]):
        assert Graph.from_pyg(as_data(x=[[0.0, 1, 0], *others])).node_labels[0] == 1


def test_named_attributes_of_a_data_object():
    data = as_data(z=[6, 6, 8], order=[1, 1, 2, 2], length=[0.5, 0.5, 2, 2])
    graph = Graph.from_pyg(data, node_label="z", edge_label="order", weight="length")
    assert graph == Graph.from_edges(
        [(0, 1), (1, 2)], weights=[0.5, 2], edge_labels=[1, 2], node_labels=[6, 6, 8]
    )
    with pytest.raises(ValueError, match="would delete its edge"):
        Graph.from_pyg(as_data(edge_attr=[[0.0], [0], [1], [1]]))


def test_batches_loaders_and_heterogeneous_data():
    pyg = pytest.importorskip("torch_geometric")
    graphs, kernel = [through_pyg(drawn(seed)) for seed in range(3)], RandomWalkKernel()
    batch = pyg.data.Batch.from_data_list(graphs)
    assert_allclose(kernel.fit_transform(batch), kernel.fit_transform(graphs))
    with pytest.raises(TypeError, match="loader.dataset"):
        kernel.fit(pyg.loader.DataLoader(graphs))
    with pytest.raises(TypeError, match="to_homogeneous"):
        kernel.fit([graphs[0].to_heterogeneous()])


def test_none_ignores_grakel_s_labels():
    item = [{(0, 1), (1, 0)}, {0: 0.5, 1: 1.5}, {(0, 1): 0.25, (1, 0): 0.25}]
    assert Graph.from_grakel(item, node_label=None, edge_label=None) == Graph([[0, 1], [1, 0]])


@pytest.mark.parametrize("make", [np.array, sp.csr_array, pd.DataFrame, pl.DataFrame])
def test_a_disjoint_union_equals_networkx_s(make):
    graphs = [drawn(0), nx.empty_graph(2), drawn(1)]
    features = np.arange(36.0).reshape(18, 2)
    parts = [
        Graph.from_networkx(g, node_features=make(rows))
        for g, rows in zip(graphs, np.split(features, [8, 10]), strict=True)
    ]
    whole = nx.union_all(nx.relabel_nodes(g, {x: (k, x) for x in g}) for k, g in enumerate(graphs))
    assert Graph.disjoint_union(parts) == Graph.from_networkx(whole, node_features=make(features))
    with pytest.raises(ValueError, match="Graph 1 has the feature columns None"):
        Graph.disjoint_union([parts[0], Graph([[0]])])
