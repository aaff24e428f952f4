"""Graph data sets in the TU format."""

import re
from pathlib import Path
from urllib.parse import quote
from zipfile import is_zipfile

import numpy as np
from sklearn.utils import Bunch

from skgraph._typing import Array
from skgraph.datasets._files import PathLike, data_folder, ensure_file
from skgraph.datasets._tu_files import Table, read_tables
from skgraph.graph import Arcs, Graph, build_arcs, graph_array

TU_URL = "https://www.chrsmrrs.com/graphkerneldatasets"


def fetch_tu(
    name: str, *, data_home: PathLike | None = None, download_if_missing: bool = True
) -> Bunch:
    """Load a data set of the TUDataset collection, downloading it once.

    Parameters
    ----------
    name : str
        Its name in the collection, such as "MUTAG".
    data_home : path, default=None
        The data folder, which holds it as ``tu/NAME.zip`` or ``tu/NAME/``. By default
        ``$SKGRAPH_DATA``, or else ``skgraph`` in scikit-learn's data home.
    download_if_missing : bool, default=True
        Whether a missing set is downloaded or an error.

    Returns
    -------
    Bunch
        As from :func:`load_tu`.

    Examples
    --------
    >>> from skgraph.datasets import fetch_tu
    >>> mutag = fetch_tu("MUTAG")
    >>> mutag.graphs.shape, mutag.target.shape
    ((188,), (188,))
    """
    check_tu_name(name)
    folder = data_folder(data_home) / "tu"
    if (folder / name).is_dir():
        return load_tu(folder / name)
    path, url = folder / f"{name}.zip", f"{TU_URL}/{quote(name)}.zip"
    # The collection publishes no checksums, and a proxy may answer with a web page.
    if not path.exists() and not is_zipfile(ensure_file(path, url, None, download_if_missing)):
        path.unlink()
        raise OSError(f"{url} is not a zip archive. Check the data set's name and the network.")
    return load_tu(path)


def check_tu_name(name: str) -> None:
    if not isinstance(name, str) or not re.fullmatch(r"\w[^/\\:]*(?<!\.zip)", name):
        raise ValueError(f"{name!r} is not a data set name such as 'MUTAG'; load_tu reads a path.")


def load_tu(path: PathLike) -> Bunch:
    """Read a data set in the TU format, in time about linear in its size.

    Edges are undirected and unweighted: one that is listed once, or many times, is one edge.
    See :doc:`/guide/datasets` for the files.

    Parameters
    ----------
    path : path
        A folder or a zip archive that holds one data set, at any depth.

    Returns
    -------
    Bunch
        ``graphs`` is a 1-D array of :class:`~skgraph.Graph`, whose features are the node
        attributes. ``target`` holds the graph labels, or else the graph attributes, or None.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from skgraph.datasets import load_tu
    >>> files = {"A": "1, 2", "graph_indicator": "1\\n1\\n2", "graph_labels": "0\\n1"}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     for part, text in files.items():
    ...         _ = pathlib.Path(folder, f"TOY_{part}.txt").write_text(text)
    ...     toy = load_tu(folder)
    >>> toy.graphs[0], toy.target
    (Graph(2 nodes, 1 edges, undirected), array([0, 1]))
    """
    tables = read_tables(Path(path).expanduser())
    indicator = tables["graph_indicator"]
    owners = indicator.integers(1)[:, 0] - 1
    if not len(owners):
        raise ValueError(f"{indicator.name} is empty; restore it.")
    indicator.refuse(owners < 0, "graphs are numbered from 1")
    target = _target(tables, owners)
    n_graphs = owners.max() + 1 if target is None else len(target)

    # Each graph's nodes become consecutive, so that graphs are slices of one large graph.
    order = owners.argsort(kind="stable")
    bounds = owners[order].searchsorted(np.arange(n_graphs + 1))
    arcs = _all_arcs(tables, owners, order.argsort())
    labels = features = None
    if "node_labels" in tables:
        table = tables["node_labels"].expect_rows(len(owners), "nodes")
        labels = table.labels().take(order)
    if "node_attributes" in tables:
        features = tables["node_attributes"].expect_rows(len(owners), "nodes").values[order]
    graphs = [
        Graph(
            _slice_arcs(arcs, nodes),
            node_labels=None if labels is None else labels.take(nodes),
            node_features=None if features is None else features[nodes],
        )
        for nodes in map(slice, bounds[:-1].tolist(), bounds[1:].tolist())
    ]
    return Bunch(graphs=graph_array(graphs), target=target)


def _target(tables: dict[str, Table], owners: Array) -> Array | None:
    table = tables.get("graph_labels") or tables.get("graph_attributes")
    indicator = tables["graph_indicator"]
    if table is None:
        indicator.refuse(owners >= 2 * len(owners), "this graph number far exceeds the node count")
        return None
    count = len(table.values)
    indicator.refuse(owners >= count, f"{table.name} has only {count} lines; restore it")
    values = table.values
    if "graph_labels" in tables and (values == values.round()).all():
        values = table.integers()
    return values[:, 0] if values.shape[1] == 1 else values


def _all_arcs(tables: dict[str, Table], owners: Array, positions: Array) -> Arcs:
    table, n_nodes = tables["A"], len(owners)
    edges = table.integers(2) - 1
    table.refuse(
        ((edges < 0) | (edges >= n_nodes)).any(axis=1),
        f"unknown node; {tables['graph_indicator'].name} numbers them from 1 to {n_nodes}",
    )
    table.refuse(owners[edges[:, 0]] != owners[edges[:, 1]], "this edge joins two graphs")
    sources, targets = positions[edges].T
    # Only an edge that lacks its reverse gets one, so labels that differ by direction survive.
    listed = np.sort(np.append(sources * n_nodes + targets, n_nodes**2))
    reverse = targets * n_nodes + sources
    lone = np.flatnonzero(listed[listed.searchsorted(reverse)] != reverse)
    labels = None
    if "edge_labels" in tables:
        rows = tables["edge_labels"].expect_rows(len(edges), f"lines of {table.name}").labels()
        labels = rows.take(np.r_[np.arange(len(edges)), lone])
    sources, targets = np.r_[sources, targets[lone]], np.r_[targets, sources[lone]]
    return build_arcs(n_nodes, sources, targets, None, labels, add_repeats=False)


def _slice_arcs(arcs: Arcs, nodes: slice) -> Arcs:
    indptr = arcs.indptr[nodes.start : nodes.stop + 1]
    span = slice(indptr[0], indptr[-1])
    targets = arcs.targets[span] - nodes.start
    return Arcs(indptr - indptr[0], targets, arcs.weights[span], arcs.labels.take(span))
