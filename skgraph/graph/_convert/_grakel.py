"""Conversion from and to GraKeL's ``[edges, node labels, edge labels]``, without importing it."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph.graph._arcs import Arcs, build_arcs
from skgraph.graph._convert._attributes import Attributes, Parts
from skgraph.graph._convert._matrix import arcs_from_matrix, attach_labels
from skgraph.graph._labels import Labels
from skgraph.graph._tables import find_ids, index_ids


def is_grakel_graph(item: Any) -> bool:
    return hasattr(item, "get_adjacency_matrix")


def is_grakel(item: Any) -> bool:
    if not isinstance(item, list | tuple) or not 1 <= len(item) <= 3:
        return is_grakel_graph(item)
    # The first entry of a nested-list matrix is a row of numbers; here it is the whole graph.
    edges = item[0]
    if isinstance(edges, list | tuple):
        return not edges or isinstance(edges[0], list | tuple)
    return isinstance(edges, Mapping | Set) or getattr(edges, "ndim", None) == 2


def read_grakel(item: Any, attributes: Attributes) -> Parts:
    if not is_grakel(item):
        raise TypeError("A GraKeL item is a grakel.Graph or [edges, node labels, edge labels].")
    if is_grakel_graph(item):
        item = [item.get_adjacency_matrix()] + [
            item.get_labels(owner, purpose="adjacency", return_none=True)
            for owner in ("vertex", "edge")
        ]
    edges, node_labels, edge_labels = [*item, None, None][:3]
    node_labels = node_labels or {}
    ids = None
    if _is_matrix(edges):
        arcs = arcs_from_matrix(edges)
    else:
        arcs, ids = _read_edge_collection(edges, node_labels)
    nodes = range(arcs.n_nodes) if ids is None else ids
    if edge_labels and attributes.edge_label is not None:
        arcs = attach_labels(arcs, edge_labels, nodes)
    # GraKeL keeps attribute vectors where it keeps labels.
    if node_labels and all(isinstance(value, list | np.ndarray) for value in node_labels.values()):
        rows = find_ids(nodes, index_ids(node_labels), "The graph, beside its attributes,")
        return Parts(arcs, np.array(list(node_labels.values()))[rows], None, ids)
    return Parts(arcs, None, None if attributes.node_label is None else node_labels, ids)


def _is_matrix(edges: Any) -> bool:
    if isinstance(edges, list):
        return bool(edges) and all(type(row) is list and len(row) == len(edges) for row in edges)
    return isinstance(edges, np.ndarray) or sp.issparse(edges)


def _read_edge_collection(edges: Any, node_labels: Mapping[Any, Any]) -> tuple[Arcs, list[Any]]:
    listed: list[Any] = []
    if not isinstance(edges, Mapping):
        triples = [(*edge, 1)[:3] for edge in edges]
    elif all(np.isscalar(weight) for weight in edges.values()):
        triples = [(*edge, weight) for edge, weight in edges.items()]
    else:
        listed = list(edges)
        triples = [
            (source, target, row[target] if isinstance(row, Mapping) else 1)
            for source, row in edges.items()
            for target in row
        ]
    # A set has no order that another process would repeat, so the other nodes are sorted.
    ends = {node for triple in triples for node in triple[:2]}
    others = sorted(ends, key=lambda node: (0, node) if isinstance(node, int) else (1, repr(node)))
    ids = list(dict.fromkeys([*listed, *node_labels, *others]))
    positions = index_ids(ids)
    sources, targets = ([positions[triple[end]] for triple in triples] for end in (0, 1))
    weights = [triple[2] for triple in triples]
    return build_arcs(len(ids), sources, targets, weights, add_repeats=False, ids=ids), ids


def write_grakel(arcs: Arcs, node_labels: Labels) -> list[Any]:
    if arcs.has_parallel_arcs():
        raise ValueError("GraKeL cannot hold parallel edges with different labels; merge them.")
    sources, targets = arcs.sources.tolist(), arcs.targets.tolist()
    adjacency = np.zeros((arcs.n_nodes, arcs.n_nodes))
    adjacency[sources, targets] = arcs.weights
    edge_labels = dict(zip(zip(sources, targets, strict=True), arcs.labels.tolist(), strict=True))
    return [adjacency, dict(enumerate(node_labels.tolist())), edge_labels]
