"""Readers of other libraries' graphs. None imports the library whose objects it reads."""

from skgraph.graph._convert._edge_list import read_edges
from skgraph.graph._convert._grakel import is_grakel, is_grakel_graph, read_grakel, write_grakel
from skgraph.graph._convert._networkx import (
    absent_attribute,
    feature_attributes,
    is_networkx,
    read_features,
    read_networkx,
    warn_of_unread_labels,
    write_networkx,
)
from skgraph.graph._convert._pyg import is_pyg, read_pyg

__all__ = [
    "absent_attribute",
    "feature_attributes",
    "is_grakel",
    "is_grakel_graph",
    "is_networkx",
    "is_pyg",
    "read_edges",
    "read_features",
    "read_grakel",
    "read_networkx",
    "read_pyg",
    "warn_of_unread_labels",
    "write_grakel",
    "write_networkx",
]
