"""Conversion from and to networkx."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array
from skgraph.graph._arcs import Arcs, build_arcs
from skgraph.graph._convert._attributes import Attributes, Parts
from skgraph.graph._labels import Labels, encode_labels


def is_networkx(item: Any) -> bool:
    return hasattr(item, "is_multigraph")


def node_records(g: Any) -> list[dict[Any, Any]]:
    """Each node's attributes. GraphML and GEXF files keep their default values apart."""
    defaults = g.graph.get("node_default")
    return [defaults | data for data in g.nodes.values()] if defaults else list(g.nodes.values())


def edge_records(g: Any) -> list[tuple[Any, Any, dict[Any, Any]]]:
    """Each arc's ends and attributes; an undirected edge is listed from both of its ends."""
    edges = [(u, v, data) for u, row in g.adjacency() for v, data in row.items()]
    if g.is_multigraph():
        edges = [(u, v, data) for u, v, parallel in edges for data in parallel.values()]
    defaults = g.graph.get("edge_default")
    return [(u, v, defaults | data) for u, v, data in edges] if defaults else edges


def read_networkx(g: Any, attributes: Attributes) -> Parts:
    weight, node_label, edge_label, feature_names, *_ = attributes
    ids = list(g)
    positions = {node: position for position, node in enumerate(ids)}
    edges = edge_records(g)
    arc_labels = node_labels = None
    if edge_label is not None:
        values = [data.get(edge_label) for _, _, data in edges]
        arc_labels = encode_labels(values, "edge", [edge[:2] for edge in edges])
    if node_label is not None:
        values = [data.get(node_label) for data in node_records(g)]
        node_labels = encode_labels(values, "node", ids)
    arcs = build_arcs(
        len(ids),
        [positions[edge[0]] for edge in edges],
        [positions[edge[1]] for edge in edges],
        None if weight is None else [data.get(weight, 1) for _, _, data in edges],
        arc_labels,
        ids=ids,
    )
    features = _read_features(g, feature_names) if feature_names else None
    return Parts(arcs, features, node_labels, ids)


def feature_attributes(node_features: Any) -> list[str]:
    """The attribute names in a `node_features` argument; none if it holds the features."""
    names = node_features if isinstance(node_features, list | tuple) else [node_features]
    return list(names) if all(isinstance(name, str) for name in names) else []


def _read_features(g: Any, names: Sequence[str]) -> Array:
    rows: list[Any] = []
    for node, data in zip(g, node_records(g), strict=True):
        for name in names:
            if name not in data:
                raise ValueError(f"Node {node!r} has no feature attribute {name!r}; set it.")
        rows.append(np.concatenate([np.ravel(data[name]) for name in names]))
        if len(rows[-1]) != len(rows[0]):
            raise ValueError(
                f"Node {node!r} has {len(rows[-1])} features and the first node has "
                f"{len(rows[0])}. Every node needs as many."
            )
    return np.array(rows)


def write_networkx(
    arcs: Arcs, node_labels: Labels, ids: list[Any], features: Any, directed: bool
) -> Any:
    import networkx as nx  # Slow to import, and reading its graphs does not need it.

    if arcs.has_parallel_arcs():
        g = nx.MultiDiGraph() if directed else nx.MultiGraph()
    else:
        g = nx.DiGraph() if directed else nx.Graph()
    g.add_nodes_from(zip(ids, map(_label_attribute, node_labels.tolist()), strict=True))
    if features is not None:
        rows = features.toarray() if isinstance(features, sp.csr_array) else np.array(features)
        nx.set_node_attributes(g, dict(zip(ids, rows, strict=True)), "features")
    for source, target, weight, label in zip(
        arcs.sources, arcs.targets, arcs.weights.tolist(), arcs.labels.tolist(), strict=True
    ):
        if directed or source <= target:
            g.add_edge(ids[source], ids[target], weight=weight, **_label_attribute(label))
    return g


def _label_attribute(label: Any) -> dict[str, Any]:
    return {} if label is None else {"label": label}
