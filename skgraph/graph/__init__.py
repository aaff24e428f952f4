"""Graphs, sets of their nodes, and the one place where outside types are converted."""

from skgraph.graph._arcs import Arcs, build_arcs
from skgraph.graph._collections import as_graphs, graph_array
from skgraph.graph._convert import Attributes, feature_attributes
from skgraph.graph._frames import column_names, is_frame, is_pandas, stack_frames, take_rows
from skgraph.graph._graph import Graph, arcs_of, features_of, node_labels_of, remember
from skgraph.graph._labels import Labels, encode_labels, encode_rows, is_missing, object_array
from skgraph.graph._names import id_keys
from skgraph.graph._node_set import NodeSet, in_order_of, on_graph, refuse_other_order
from skgraph.graph._numbers import numeric_features
from skgraph.graph._tables import features_equal

__all__ = [
    "Arcs",
    "Attributes",
    "Graph",
    "Labels",
    "NodeSet",
    "arcs_of",
    "as_graphs",
    "build_arcs",
    "column_names",
    "encode_labels",
    "encode_rows",
    "feature_attributes",
    "features_equal",
    "features_of",
    "graph_array",
    "id_keys",
    "in_order_of",
    "is_frame",
    "is_missing",
    "is_pandas",
    "node_labels_of",
    "numeric_features",
    "object_array",
    "on_graph",
    "refuse_other_order",
    "remember",
    "stack_frames",
    "take_rows",
]
