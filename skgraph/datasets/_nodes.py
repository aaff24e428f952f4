"""The standard data sets of nodes."""

from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from sklearn.utils import Bunch

from skgraph._checks import check_choice
from skgraph.datasets._files import PathLike, data_folder, ensure_file, reading
from skgraph.datasets._node_formats import (
    PLANETOID_PARTS,
    NodeData,
    read_amazon,
    read_edges_and_targets,
    read_geom_gcn,
    read_heterophilous,
    read_planetoid,
    read_traffic,
)
from skgraph.graph import Graph, build_arcs

GITHUB_URL = "https://raw.githubusercontent.com"
# Commits are pinned, since these repositories have changed and deleted data.
_PLANETOID = "kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data"
_AMAZON = "shchur/gnn-benchmark/1e72912a0810cdf27ae54fd589a3b43358a2b161/data/npz"
_GEOM_GCN = "graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/new_data"
_CORRECTED = "bingzhewei/geom-gcn/1124af17444d7fd09686504ec46caa3f39f4f632/new_data"
_HETEROPHILOUS = (
    "yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data"
)
_MUSAE = "benedekrozemberczki/MUSAE/5f901232957b6c9985d750aac48cda39a4b24285/input"
_FEATHER = (
    "benedekrozemberczki/FEATHER/045db7963fb367eb9aed6439ceea96320e8ac7cc/new_node_level_dataset"
)
_GEOM_GCN_FILES = ["out1_graph_edges.txt", "out1_node_feature_label.txt"]

# Each set's reader, folder in the data home, folder on GitHub, and files within that.
SOURCES: dict[str, tuple[Callable[[list[Path]], NodeData], str, str, list[str]]] = {
    **{
        name: (
            read_planetoid,
            "planetoid",
            _PLANETOID,
            [f"ind.{name}.{p}" for p in PLANETOID_PARTS],
        )
        for name in ("cora", "citeseer", "pubmed")
    },
    **{
        name: (read_amazon, "gnn-benchmark", _AMAZON, [f"amazon_electronics_{name}.npz"])
        for name in ("computers", "photo")
    },
    **{
        name: (read_geom_gcn, f"geom-gcn/{folder}", remote, _GEOM_GCN_FILES)
        for name, folder, remote in (
            ("chameleon", "chameleon", f"{_GEOM_GCN}/chameleon"),
            ("squirrel", "squirrel", f"{_GEOM_GCN}/squirrel"),
            ("actor", "film", f"{_GEOM_GCN}/film"),
            ("texas", "texas", f"{_GEOM_GCN}/texas"),
            ("cornell", "cornell", f"{_CORRECTED}/cornell"),
            ("cornell-2020", "cornell-2020", f"{_GEOM_GCN}/cornell"),
            ("wisconsin", "wisconsin", f"{_GEOM_GCN}/wisconsin"),
        )
    },
    **{
        name: (
            read_heterophilous,
            "heterophilous",
            _HETEROPHILOUS,
            [f"{name.replace('-', '_')}.npz"],
        )
        for name in (
            "minesweeper",
            "tolokers",
            "chameleon-filtered",
            "squirrel-filtered",
            "squirrel-filtered-directed",
        )
    },
    "wikipedia-chameleon": (
        read_traffic,
        "musae",
        _MUSAE,
        ["edges/chameleon_edges.csv", "target/chameleon_target.csv", "features/chameleon.json"],
    ),
    "lastfm": (
        read_edges_and_targets,
        "feather",
        _FEATHER,
        ["edges/lastfm_asia_edges.csv", "target/lastfm_asia_target.csv"],
    ),
}


def checksums() -> dict[str, str]:
    """The SHA-256 of every file, by its path in the data home."""
    lines = files("skgraph.datasets").joinpath("SHA256SUMS").read_text().splitlines()
    return {path: digest for digest, path in map(str.split, lines)}


def fetch_nodes(
    name: str, *, data_home: PathLike | None = None, download_if_missing: bool = True
) -> Bunch:
    """Load a standard data set of nodes, downloading it once.

    The graph is unweighted, without self-loops, and undirected unless its name says otherwise.
    Its features are raw and float32. See :doc:`/guide/datasets` for sizes and credit.

    Parameters
    ----------
    name : str
        "cora", "citeseer", "pubmed", "computers", "photo", "chameleon", "squirrel", "actor",
        "texas", "cornell", "cornell-2020", "wisconsin", "minesweeper", "tolokers",
        "chameleon-filtered", "squirrel-filtered", "squirrel-filtered-directed", "lastfm", or
        "wikipedia-chameleon", whose target is the logarithm of each page's traffic.
    data_home : path, default=None
        The data folder. By default ``$SKGRAPH_DATA``, or else ``skgraph`` in scikit-learn's
        data home.
    download_if_missing : bool, default=True
        Whether a missing file is downloaded or an error.

    Returns
    -------
    Bunch
        ``graph``, its ``nodes``, and their ``target`` of shape (n_nodes,). The first three
        sets add their public split as ``train_index``, ``val_index`` and ``test_index``. The
        five from "minesweeper" on add their ten published splits as ``train_masks``,
        ``val_masks`` and ``test_masks``, of shape (10, n_nodes).

    Examples
    --------
    >>> from skgraph.datasets import fetch_nodes
    >>> cora = fetch_nodes("cora")
    >>> cora.nodes[cora.train_index]
    NodeSet(140 of Graph(2708 nodes, 5278 edges, undirected, 1433 features))
    """
    name = name.lower() if isinstance(name, str) else name
    check_choice(name, "name", SOURCES)
    read, local, remote, filenames = SOURCES[name]
    folder, digests = data_folder(data_home) / local, checksums()
    paths = [
        ensure_file(
            folder / Path(filename).name,
            f"{GITHUB_URL}/{remote}/{filename}",
            digests[f"{local}/{Path(filename).name}"],
            download_if_missing,
        )
        for filename in filenames
    ]
    edges, features, target, splits = read(paths)
    with reading(f"the files of {name} in {folder}"):
        if edges.min() < 0 or edges.max() >= len(target):
            raise ValueError(f"an edge names a node beyond the {len(target)} that have a class")
        sources, targets = edges[edges[:, 0] != edges[:, 1]].T
        mirror = not name.endswith("-directed")
        arcs = build_arcs(len(target), sources, targets, mirror=mirror, add_repeats=False)
        if isinstance(features, sp.csr_array):
            # scikit-learn's estimators for sparse data often refuse 64-bit indices.
            indices, indptr = features.indices.astype(np.int32), features.indptr.astype(np.int32)
            features = sp.csr_array((features.data, indices, indptr), features.shape, np.float32)
        graph = Graph(arcs, node_features=features)
    target = target if read is read_traffic else target.astype(np.int64)
    return Bunch(graph=graph, nodes=graph.nodes, target=target, **splits)
