"""The node features of many graphs, checked and joined into one array."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from skgraph._typing import Array
from skgraph.graph import Graph, column_names, is_frame, numeric_features, object_array

# The fitted nodes' features are held densely, three times over while centres are drawn.
MAX_ENTRIES = 2**28


def feature_columns(graph: Graph) -> Array:
    """The names of a graph's features: a table's columns, or else None for each."""
    features = graph.node_features
    if is_frame(features):
        return object_array(column_names(features))
    return np.full(0 if features is None else features.shape[1], None)


def check_columns(graphs: Sequence[Graph], columns: Array, whose: str, remedy: str) -> None:
    """Require of each graph the `columns` that `whose` graph has."""
    for index, graph in enumerate(graphs):
        if not len(columns) and graph.node_features is None:
            continue
        own = feature_columns(graph)
        if len(own) != len(columns):
            raise ValueError(
                f"Graph {index} has {len(own) or 'no'} node features, but {whose} "
                f"{len(columns) or 'none'}. Give all graphs the same features, or pass {remedy}."
            )
        if None not in (*own[:1], *columns[:1]) and set(own) != set(columns):
            raise ValueError(
                f"Graph {index} has the node features {own.tolist()}, but {whose} "
                f"{columns.tolist()}. Give all graphs the same features, or pass {remedy}."
            )


def refuse_many_features(graphs: Sequence[Graph], width: int, remedy: str) -> None:
    n_nodes = sum(graph.n_nodes for graph in graphs)
    if n_nodes * width > MAX_ENTRIES:
        raise ValueError(
            f"The graphs have {n_nodes:,} nodes with {width:,} features each, and the limit is "
            f"{MAX_ENTRIES:,} values. Reduce them, for example with TruncatedSVD, or pass {remedy}."
        )


def join_features(graphs: Sequence[Graph], columns: Array, first: int = 0) -> Array:
    """Every node's features. A table's columns are matched by name."""
    parts = []
    for index, graph in enumerate(graphs, first):
        features: Any = graph.node_features
        try:
            matrix = numeric_features(features, graph.node_ids)
        except ValueError as error:
            raise ValueError(f"Graph {index}: {error}") from None
        matrix = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
        if is_frame(features) and columns[0] is not None:
            names = column_names(features)
            if names != columns.tolist():
                matrix = matrix[:, list(map(names.index, columns))]
        parts.append(matrix)
    return np.concatenate(parts, dtype=np.float64)
