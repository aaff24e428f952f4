import hashlib
import pickle
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_array_equal

from skgraph.datasets import _nodes, fetch_nodes

EDGES, TABLE = "out1_graph_edges.txt", "out1_node_feature_label.txt"
TEXAS = {
    EDGES: "node_id\tnode_id\n0\t1\n1\t0\n2\t1\n2\t2\n",
    TABLE: "node_id\tfeature\tlabel\n2\t1,1\t4\n0\t0,1\t3\n1\t1,0\t0\n",
}


def write_texas(folder, **changes):
    folder.mkdir(parents=True)
    for name, text in (TEXAS | changes).items():
        (folder / name).write_bytes(text.encode())


@pytest.fixture
def pubmed(tmp_path):
    """Five nodes in Planetoid's files; the test rows are out of order."""
    parts = {
        "allx": sp.csr_matrix([[1.0], [2], [3]]),
        "tx": sp.csr_matrix([[5.0], [4]]),
        "y": np.eye(2)[[1]],
        "ally": np.eye(2)[[1, 0, 1]],
        "ty": np.eye(2)[[1, 0]],
        "graph": defaultdict(list, {0: [1, 1, 0], 4: [2]}),
    }
    (folder := tmp_path / "planetoid").mkdir()
    for part, value in parts.items():
        (folder / f"ind.pubmed.{part}").write_bytes(pickle.dumps(value, protocol=4))
    (folder / "ind.pubmed.test.index").write_text("4\n3\n")
    return folder


def test_planetoid_files(pubmed):
    data = fetch_nodes("PubMed", data_home=pubmed.parent)
    assert data.nodes.features.toarray().ravel().tolist() == [1, 2, 3, 4, 5]
    assert data.target.tolist() == [1, 0, 1, 0, 1]
    assert np.argwhere(data.graph.adjacency.toarray()).tolist() == [[0, 1], [1, 0], [2, 4], [4, 2]]
    splits = [data[f"{part}_index"].tolist() for part in ("train", "val", "test")]
    assert splits == [[0], [1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (pickle.dumps(Fraction(1, 2)), "ind.pubmed.ty: it names fractions.Fraction"),
        (pickle.dumps(np.eye(2), 4)[:-20], "Cannot read .*ind.pubmed.ty"),
        (pickle.dumps(np.eye(2)[:1], 4), "differ in length"),
    ],
    ids=["another class", "truncated", "inconsistent"],
)
def test_a_bad_planetoid_pickle(pubmed, content, message):
    (pubmed / "ind.pubmed.ty").write_bytes(content)
    with pytest.raises(ValueError, match=message):
        fetch_nodes("pubmed", data_home=pubmed.parent)


@pytest.mark.parametrize(
    "resave", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n"]
)
def test_geom_gcn_files(tmp_path, resave):
    write_texas(tmp_path / "geom-gcn" / "texas", **{name: resave(t) for name, t in TEXAS.items()})
    data = fetch_nodes("texas", data_home=tmp_path)
    assert_array_equal(data.graph.adjacency.toarray(), [[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    assert_array_equal(data.nodes.features.toarray(), [[0, 1], [1, 0], [1, 1]])
    assert data.target.tolist() == [3, 0, 4]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({TABLE: TEXAS[TABLE][:-4]}, f"{TABLE}: line 4 lacks"),
        ({TABLE: TEXAS[TABLE][:-8]}, "ids are missing"),
        ({EDGES: TEXAS[EDGES] + "0\t3\n"}, "a node beyond the 3"),
    ],
)
def test_damaged_geom_gcn_files(tmp_path, changes, message):
    write_texas(tmp_path / "geom-gcn" / "texas", **changes)
    with pytest.raises(ValueError, match=message):
        fetch_nodes("texas", data_home=tmp_path)


def test_a_download_must_match_its_checksum(served, tmp_path, monkeypatch):
    write_texas(served / _nodes.SOURCES["texas"][2])
    home = tmp_path / "home"
    with pytest.raises(OSError, match="Could not download.*checksum"):
        fetch_nodes("texas", data_home=home)
    assert not [path for path in home.rglob("*") if path.is_file()]
    digests = {
        f"geom-gcn/texas/{n}": hashlib.sha256(t.encode()).hexdigest() for n, t in TEXAS.items()
    }
    monkeypatch.setattr(_nodes, "checksums", lambda: digests)
    assert fetch_nodes("texas", data_home=home).graph.n_edges == 2


def test_an_unknown_name_lists_the_known_ones(tmp_path):
    with pytest.raises(ValueError, match="'cora', 'citeseer'.*got '../cora'"):
        fetch_nodes("../cora", data_home=tmp_path)


def test_every_file_has_the_right_checksum(data_home):
    digests = _nodes.checksums()
    paths = [
        f"{local}/{Path(name).name}"
        for _, local, _, names in _nodes.SOURCES.values()
        for name in names
    ]
    assert set(paths) <= set(digests)
    found = {
        path: hashlib.sha256((data_home / path).read_bytes()).hexdigest()
        for path in paths
        if (data_home / path).exists()
    }
    assert found
    assert found.items() <= digests.items()


@pytest.mark.parametrize(
    ("name", "counts"),
    {
        "cora": (2708, 5278, 1433, 7),
        "citeseer": (3327, 4552, 3703, 6),
        "computers": (13752, 245861, 767, 10),
        "photo": (7650, 119081, 745, 8),
        "chameleon": (2277, 31371, 2325, 5),
        "squirrel": (5201, 198353, 2089, 5),
        "actor": (7600, 26659, 932, 5),
        "texas": (183, 279, 1703, 5),
        "cornell": (183, 277, 1703, 5),
        "cornell-2020": (183, 277, 1703, 5),
        "wisconsin": (251, 450, 1703, 5),
        "minesweeper": (10000, 39402, 7, 2),
        "tolokers": (11758, 519000, 10, 2),
        "chameleon-filtered": (890, 8854, 2325, 5),
        "squirrel-filtered": (2223, 46998, 2089, 5),
        "lastfm": (7624, 27806, 0, 18),
    }.items(),
)
def test_the_published_counts(data_home, name, counts):
    data = fetch_nodes(name, download_if_missing=False)
    graph, adjacency = data.graph, data.graph.adjacency
    assert (graph.n_nodes, graph.n_edges, data.nodes.shape[1], len(set(data.target))) == counts
    assert (graph.directed, adjacency.max(), adjacency.trace()) == (False, 1, 0)


def test_the_unlabelled_nodes_of_citeseer(data_home):
    data = fetch_nodes("citeseer", download_if_missing=False)
    blank = np.flatnonzero(data.nodes.features.sum(axis=1) == 0)
    splits = data.train_index, data.val_index, data.test_index
    assert [*map(len, splits), len(blank)] == [120, 500, 1000, 15]
    assert not data.target[blank].any()
    assert not np.isin(blank, np.concatenate(splits)).any()


def test_published_splits_directions_and_traffic(data_home):
    data = fetch_nodes("squirrel-filtered-directed", download_if_missing=False)
    assert data.graph.directed
    assert_array_equal(1 * data.train_masks + data.val_masks + data.test_masks, np.ones((10, 2223)))
    pages = fetch_nodes("wikipedia-chameleon", download_if_missing=False)
    table = np.loadtxt(data_home / "musae" / "chameleon_target.csv", delimiter=",", skiprows=1)
    assert np.exp(pages.target[table[:, 0].astype(int)]) == pytest.approx(table[:, 1])
    assert (pages.graph.n_nodes, pages.graph.n_edges) == (2277, 31371)
