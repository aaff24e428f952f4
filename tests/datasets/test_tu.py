import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import sklearn.datasets
from samples import TOY_FILES, write_tu

from skgraph import Graph
from skgraph.datasets import _files, fetch_tu, load_tu


def content(data):
    return list(data.graphs), data.target.tolist()


def zipped(folder):
    return Path(shutil.make_archive(folder, "zip", folder.parent, folder.name))


def every_other_line(text):
    return "".join(text.splitlines(keepends=True)[::2])


@pytest.fixture
def clean(tmp_path):
    return content(load_tu(write_tu(tmp_path / "clean")))


def test_the_clean_files(clean):
    graphs, target = clean
    assert target == [1, -1, 1]
    assert [(graph.n_nodes, graph.n_edges) for graph in graphs] == [(3, 3), (4, 4), (1, 0)]
    assert graphs[0] == Graph(
        1 - np.eye(3),
        node_labels=[0, 1, 0],
        edge_labels={(0, 1): 0, (1, 2): 1, (0, 2): 0},
        node_features=[[0.5, 0], [1.5, -1], [2.5, -2]],
    )


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(", ", ","),
        lambda text: text.replace(", ", " ,\t").replace("\n", " \n "),
        lambda text: text + "\n \n\n",
        str.rstrip,
        lambda text: re.sub(r"(?m)^(\d)", r"+\1", text),
        lambda text: re.sub(r"-?[\d.]+", lambda number: f"{float(number[0]):.3e}", text),
    ],
)
@pytest.mark.parametrize("pack", [Path, zipped])
def test_files_as_people_save_them(tmp_path, clean, resave, pack):
    folder = write_tu(tmp_path / "saved", **{part: resave(t) for part, t in TOY_FILES.items()})
    assert content(load_tu(pack(folder))) == clean


@pytest.mark.parametrize("relist", [every_other_line, lambda text: 2 * text])
def test_edges_listed_once_or_repeated(tmp_path, clean, relist):
    changes = {part: relist(TOY_FILES[part]) for part in ("A", "edge_labels")}
    assert content(load_tu(write_tu(tmp_path / "saved", **changes))) == clean


@pytest.mark.parametrize("pack", [str, zipped])
def test_stray_files_and_an_extra_folder_level(tmp_path, clean, pack):
    folder = write_tu(tmp_path / "outer" / "TOY" / "raw")
    write_tu(tmp_path / "outer" / "__MACOSX", "._TOY", A=b"\x00\xff")
    (folder / "README.txt").write_text("Not numbers")
    (folder / "TOY_A.txt~").write_text("Not numbers")
    assert content(load_tu(pack(tmp_path / "outer"))) == clean


def test_graphs_without_nodes_keep_their_targets(tmp_path, clean):
    indicator = TOY_FILES["graph_indicator"].replace("3", "4")
    data = load_tu(
        write_tu(tmp_path / "a", graph_indicator=indicator, graph_labels="1\n2\n3\n4\n5")
    )
    assert [graph.n_nodes for graph in data.graphs] == [3, 4, 0, 1, 0]
    assert (list(data.graphs[[0, 1, 3]]), data.target.tolist()) == (clean[0], [1, 2, 3, 4, 5])


def test_label_columns_regression_targets_and_no_edges(tmp_path):
    data = load_tu(
        write_tu(
            tmp_path,
            A="",
            edge_labels=None,
            node_labels="0, 7\n" * 8,
            graph_labels=None,
            graph_attributes="0.5\n1\n-2\n",
        )
    )
    assert data.target.tolist() == [0.5, 1, -2]
    assert (data.graphs[0].node_labels.tolist(), data.graphs[0].n_edges) == ([(0, 7)] * 3, 0)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": None}, "lacks TOY_A.txt"),
        ({"graph_indicator": None}, "exactly one NAME_graph_indicator.txt"),
        ({"graph_indicator": ""}, "TOY_graph_indicator.txt is empty"),
        ({"A": "1, 2\n2, 1\n2"}, "TOY_A.txt, line 3: cannot read '2'"),
        ({"A": "from, to\n1, 2"}, "TOY_A.txt, line 1: cannot read"),
        ({"A": "1, 2\n1, 9"}, "TOY_A.txt, line 2: unknown node"),
        ({"A": "0, 1"}, "line 1: unknown node.*from 1 to 8"),
        ({"A": "1, 2\n1, 4"}, "line 2: this edge joins two graphs"),
        ({"A": "1, 2.5"}, "line 1: expected whole numbers"),
        ({"A": "1, 2, 3"}, "expected 2 comma-separated"),
        ({"A": "1, 2\n"}, "TOY_edge_labels.txt has 14 lines for 1"),
        ({"node_labels": "0\n1\n"}, "TOY_node_labels.txt has 2 lines for 8 nodes"),
        ({"node_labels": "0\n\n1\n"}, "TOY_node_labels.txt, line 2"),
        ({"node_labels": "1\nnan\n"}, "line 2: NaN"),
        ({"graph_labels": "1\n1\n"}, "line 8.*TOY_graph_labels.txt has only 2 lines"),
        ({"graph_labels": "1\n1\n1".encode("utf-16")}, "save it as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_files_are_named(tmp_path, changes, message):
    with pytest.raises(ValueError, match=message):
        load_tu(write_tu(tmp_path, **changes))


def test_a_truncated_or_oversized_archive(tmp_path, monkeypatch):
    archive = zipped(write_tu(tmp_path / "TOY"))
    monkeypatch.setattr(_files, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(ValueError, match="TOY.zip: it unpacks to.*limit is 100"):
        load_tu(archive)
    archive.write_bytes(archive.read_bytes()[:300])
    with pytest.raises(ValueError, match="Cannot read .*TOY.zip.*fetch it again"):
        load_tu(archive)


def test_a_download_happens_once(served, tmp_path, clean, monkeypatch):
    archive = zipped(write_tu(served / "TOY"))
    monkeypatch.setenv("SKGRAPH_DATA", str(tmp_path / "home"))
    with pytest.raises(FileNotFoundError, match="download_if_missing=True"):
        fetch_tu("TOY", download_if_missing=False)
    assert not (tmp_path / "home").exists()
    assert content(fetch_tu("TOY")) == clean
    archive.unlink()
    assert content(fetch_tu("TOY")) == clean
    assert [path.name for path in (tmp_path / "home" / "tu").iterdir()] == ["TOY.zip"]


@pytest.mark.parametrize("name", ["ABSENT", "TRUNCATED", "PAGE"])
def test_a_failed_download_leaves_no_file(served, tmp_path, name):
    zipped(write_tu(served / "TRUNCATED"))
    (served / "PAGE.zip").write_text("<html>Please log in</html>")
    with pytest.raises(OSError, match=f"{name}.zip.*the network"):
        fetch_tu(name, data_home=tmp_path / "home")
    assert not list((tmp_path / "home" / "tu").iterdir())


@pytest.mark.parametrize("name", ["../MUTAG", "/data/MUTAG", "a\\b", "..", "", "MUTAG.zip"])
def test_a_name_that_is_a_path(tmp_path, name):
    with pytest.raises(ValueError, match="load_tu reads a path"):
        fetch_tu(name, data_home=tmp_path)


@pytest.mark.parametrize(
    ("name", "n_graphs", "mean_nodes", "mean_edges", "n_labels"),
    [
        ("MUTAG", 188, 17.93, 19.79, 7),
        ("ENZYMES", 600, 32.63, 62.14, 3),
        ("PROTEINS", 1113, 39.06, 72.82, 3),
        ("IMDB-BINARY", 1000, 19.77, 96.53, 0),
        ("Cuneiform", 267, 21.27, 44.80, 12),
    ],
)
def test_the_published_counts(data_home, name, n_graphs, mean_nodes, mean_edges, n_labels):
    data = fetch_tu(name, download_if_missing=False)
    assert data.graphs.shape == data.target.shape == (n_graphs,)
    sizes = np.mean([(graph.n_nodes, graph.n_edges) for graph in data.graphs], axis=0)
    assert sizes.round(2).tolist() == [mean_nodes, mean_edges]
    labels = {x for g in data.graphs if g.node_labels is not None for x in g.node_labels}
    assert len(labels) == n_labels
    assert all(graph.adjacency.max() == 1 and not graph.directed for graph in data.graphs)


def test_labels_with_a_varying_number_of_columns(tmp_path):
    data = load_tu(write_tu(tmp_path, node_labels="0, 0\n0, 0, 5, 1\n7\n" + "1, 1\n" * 5))
    assert data.graphs[0].node_labels.tolist() == [(0, 0), (0, 0, 5, 1), 7]


def test_nan_in_a_file_that_is_not_needed(tmp_path):
    changes = {"node_attributes": "nan\n" * 8, "graph_attributes": "nan\n" * 3}
    assert load_tu(write_tu(tmp_path, **changes)).target.tolist() == [1, -1, 1]


def test_a_label_file_under_another_name_is_read_or_reported(tmp_path, clean):
    folder = write_tu(tmp_path / "other")
    path = (folder / "TOY_node_labels.txt").rename(folder / "toy_node_labels.txt")
    assert content(load_tu(folder)) == clean
    path.rename(folder / "TOY_node_label.txt")
    with pytest.warns(UserWarning, match="TOY_node_label.txt is not read.*TOY_node_labels.txt"):
        load_tu(folder)


def test_a_download_is_retried_and_gets_the_umask_s_permissions(served, tmp_path, monkeypatch):
    late = zipped(write_tu(served / "TOY")).rename(served / "late.zip")
    fetch = sklearn.datasets.fetch_file

    def fail_once(*arguments, **options):
        if late.exists():
            late.rename(served / "TOY.zip")
            raise ConnectionResetError
        return fetch(*arguments, **options)

    monkeypatch.setattr(sklearn.datasets, "fetch_file", fail_once)
    fetch_tu("TOY", data_home=tmp_path / "home")
    (ordinary := tmp_path / "ordinary").touch()
    assert (tmp_path / "home" / "tu" / "TOY.zip").stat().st_mode == ordinary.stat().st_mode
