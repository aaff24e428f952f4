"""Finding a TU data set, and choosing the graphs of an experiment from it."""

import warnings
from pathlib import Path

import numpy as np
from sklearn.utils import Bunch

from skgraph._typing import Array
from skgraph.datasets import check_tu_name, fetch_tu, load_tu


def find_tu(name: str, root: Path) -> Bunch:
    """Look in `root`, then in the data folder; or else download into `root`."""
    check_tu_name(name)
    for path in (root / name, root / f"{name}.zip"):
        if path.exists():
            return load_tu(path)
    if (root / f"{name}_A.txt").exists():
        return load_tu(root)
    for home in (root, None):
        try:
            return fetch_tu(name, data_home=home, download_if_missing=False)
        except FileNotFoundError:
            continue
    return fetch_tu(name, data_home=root)


def has_classes(data: Bunch) -> bool:
    return data.target is not None and data.target.ndim == 1 and data.target.dtype.kind == "i"


def select_graphs(
    data: Bunch, max_nodes: int | None, max_graphs: int | None, stratify: bool, seed: int
) -> Array:
    """The positions of at most `max_graphs` graphs, of at most `max_nodes` nodes each."""
    sizes = np.array([graph.n_nodes for graph in data.graphs])
    if not sizes.all():
        warnings.warn(
            f"{(sizes == 0).sum()} graphs have no nodes, graph {sizes.argmin() + 1} first, and are "
            "left out. The result file lists the others as `indices`.",
            stacklevel=2,
        )
    eligible = np.flatnonzero((sizes > 0) & (sizes <= (max_nodes or np.inf)))
    if not len(eligible):
        raise ValueError(f"No graph has at most {max_nodes} nodes; raise --max-nodes-per-graph.")
    eligible = np.random.default_rng(seed).permutation(eligible)
    if stratify:
        eligible = eligible[_stratified_order(data.target, eligible, max_graphs)]
    return np.sort(eligible[:max_graphs])


def _stratified_order(target: Array, eligible: Array, max_graphs: int | None) -> Array:
    """An order whose every prefix has the classes' proportions, after two graphs of each."""
    _, codes, counts = np.unique(target[eligible], return_inverse=True, return_counts=True)
    if len(counts) < 2 or counts.min() < 2:
        raise ValueError(
            "The eligible graphs must have two or more classes, with two or more graphs in "
            f"each; the counts are {counts.tolist()}."
        )
    if max_graphs is not None and max_graphs < 2 * len(counts):
        raise ValueError(f"--max-graphs must be at least {2 * len(counts)}, two for each class.")
    places = np.empty(len(codes))
    for code, count in enumerate(counts):
        places[codes == code] = np.r_[-1, -1, (np.arange(2, count) + 0.5) / count]
    return places.argsort(kind="stable")
