"""Conversion from and to networkx."""

import warnings
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Matrix
from skgraph.graph._arcs import Arcs, build_arcs
from skgraph.graph._labels import Labels, canonical_label, encode_labels


def is_networkx(item: Any) -> bool:
    return hasattr(item, "is_multigraph")


def read_networkx(
    g: Any, weight: Hashable, node_label: Hashable, edge_label: Hashable
) -> tuple[Arcs, Labels | None, list[Any]]:
    """The arcs, node labels and node ids of a networkx graph."""
    ids = list(g)
    positions = {node: position for position, node in enumerate(ids)}
    # The adjacency lists an undirected edge from both of its ends, as arcs need.
    edges = [(u, v, data) for u, row in g.adjacency() for v, data in row.items()]
    if g.is_multigraph():
        edges = [(u, v, data) for u, v, parallel in edges for data in parallel.values()]
    arc_labels = node_labels = None
    if edge_label is not None:
        values = [data.get(edge_label) for _, _, data in edges]
        arc_labels = encode_labels(values, "edge", [edge[:2] for edge in edges])
    if node_label is not None:
        values = [data.get(node_label) for data in g.nodes.values()]
        node_labels = encode_labels(values, "node", ids)
    arcs = build_arcs(
        len(ids),
        [positions[edge[0]] for edge in edges],
        [positions[edge[1]] for edge in edges],
        None if weight is None else [data.get(weight, 1) for _, _, data in edges],
        arc_labels,
        ids=ids,
    )
    return arcs, node_labels, ids


def feature_attributes(node_features: Any) -> list[str]:
    """The attribute names in a `node_features` argument; none if it holds the features."""
    names = node_features if isinstance(node_features, list | tuple) else [node_features]
    return list(names) if all(isinstance(name, str) for name in names) else []


def read_features(g: Any, names: list[str]) -> Matrix:
    rows: list[Any] = []
    for node, data in g.nodes.items():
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


def absent_attribute(
    graphs: Sequence[Any], weight: Hashable, node_label: Hashable, edge_label: Hashable
) -> str | None:
    """Describe an attribute that the user named and that no graph has, if there is one."""
    for parameter, name, default, owner in (
        ("node_label", node_label, "label", "nodes"),
        ("edge_label", edge_label, "label", "edges"),
        ("weight", weight, "weight", "edges"),
    ):
        if name is None or name == default:
            continue
        records = [item[-1] for g in graphs for item in getattr(g, owner)(data=True)]
        if records and not any(name in record for record in records):
            present = sorted({repr(key) for record in records for key in record})
            return (
                f"{parameter}={name!r}, but no graph has that attribute on its {owner}. They "
                f"have: {', '.join(present) or 'none'}. Name one of those, or pass None."
            )
    return None


def warn_of_unread_labels(
    graphs: Sequence[Any], node_label: Hashable, in_use: Sequence[str] = ()
) -> None:
    """Warn if the default attribute is absent and every node has another that could serve."""
    if node_label != "label":
        return
    candidates = None
    for g in graphs:
        for data in g.nodes.values():
            names = data if candidates is None else candidates & data.keys()
            candidates = {name for name in names if name not in in_use and _is_label(data[name])}
            if "label" in data or not candidates:
                return
    if candidates:
        warnings.warn(
            "No node has the attribute 'label', but every node has "
            f"{', '.join(sorted(map(repr, candidates)))}. Name the one to read in node_label, "
            "or pass node_label=None.",
            stacklevel=3,
        )


def _is_label(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return False
    try:
        canonical_label(value)
    except ValueError:
        return False
    return True


def write_networkx(
    arcs: Arcs, node_labels: Labels, ids: list[Any], features: Matrix, directed: bool
) -> Any:
    import networkx as nx  # Slow to import, and reading its graphs does not need it.

    if arcs.has_parallel_arcs():
        g = nx.MultiDiGraph() if directed else nx.MultiGraph()
    else:
        g = nx.DiGraph() if directed else nx.Graph()
    g.add_nodes_from(zip(ids, map(_label_attribute, node_labels.tolist()), strict=True))
    if features is not None:
        rows = features.toarray() if sp.issparse(features) else np.array(features)
        nx.set_node_attributes(g, dict(zip(ids, rows, strict=True)), "features")
    for source, target, weight, label in zip(
        arcs.sources, arcs.targets, arcs.weights.tolist(), arcs.labels.tolist(), strict=True
    ):
        if directed or source <= target:
            g.add_edge(ids[source], ids[target], weight=weight, **_label_attribute(label))
    return g


def _label_attribute(label: Any) -> dict[str, Any]:
    return {} if label is None else {"label": label}
