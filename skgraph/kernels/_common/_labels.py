"""Noticing graphs whose labels, or lack of them, leave a kernel little to compare."""

import warnings
from collections.abc import Sequence

import numpy as np

from skgraph._compiled import factorize
from skgraph._typing import Array
from skgraph.graph import Graph, Labels, arcs_of, node_labels_of


def _labels(graphs: Sequence[Graph], owner: str) -> list[Labels]:
    return [node_labels_of(g) if owner == "node" else arcs_of(g).labels for g in graphs]


def _keys(graphs: Sequence[Graph], owner: str) -> list[Array]:
    """One key stands for all of a graph's, if all are missing."""
    return [keys[:1] if values is None else keys for values, keys in _labels(graphs, owner)]


def distinct_labels(graphs: Sequence[Graph], owner: str) -> Array:
    """The sorted keys of the labels of all nodes or all edges; a missing label is one more."""
    keys = np.concatenate(_keys(graphs, owner))
    return np.sort(keys[factorize(keys)[1]])


def describe_unshared(graphs: Sequence[Graph], owner: str, fitted: Array) -> str | None:
    """A warning if most graphs have none of the fitted labels. A few such are ordinary."""
    if not len(fitted):
        return None
    parts = _keys(graphs, owner)
    keys, bounds = np.concatenate(parts), np.cumsum([0, *map(len, parts)])
    known = np.r_[0, np.cumsum(fitted[fitted[:-1].searchsorted(keys)] == keys)]
    unshared = np.flatnonzero((np.diff(known[bounds]) == 0) & (np.diff(bounds) > 0))
    if 2 * len(unshared) <= len(graphs):
        return None
    index = unshared[0]
    own = _labels([graphs[index]], owner)[0].tolist()[0]
    return (
        f"{len(unshared)} of {len(graphs)} graphs share no {owner} label with the fitted ones, "
        f"so they look like none of them: graph {index} has {own!r}. Give them their labels in "
        f"the form that `fit` got, or fit with {owner}_label=None."
    )


def warn_of_unread_features(graphs: Sequence[Graph]) -> None:
    if any(graph.node_features is not None for graph in graphs):
        warnings.warn(
            "These graphs have continuous node attributes, which this kernel does not read, and "
            "no labels that tell their nodes apart. WalkProfileKernel reads them. To compare "
            "structure alone, pass node_label=None.",
            stacklevel=5,
        )
