"""Graphs, sets of their nodes, and the one place where outside types are converted."""

from skgraph.graph._arcs import Arcs, build_arcs
from skgraph.graph._collections import as_graphs, graph_array
from skgraph.graph._convert import Attributes, feature_attributes
from skgraph.graph._graph import Graph, arcs_of, node_labels_of
from skgraph.graph._labels import Labels, encode_labels, encode_rows, is_missing, object_array
from skgraph.graph._node_set import NodeSet
from skgraph.graph._numbers import numeric_features
from skgraph.graph._tables import is_pandas

__all__ = [
    "Arcs",
    "Attributes",
    "Graph",
    "Labels",
    "NodeSet",
    "arcs_of",
    "as_graphs",
    "build_arcs",
    "encode_labels",
    "encode_rows",
    "feature_attributes",
    "graph_array",
    "is_missing",
    "is_pandas",
    "node_labels_of",
    "numeric_features",
    "object_array",
]
