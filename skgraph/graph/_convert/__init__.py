"""Readers of other libraries' graphs. None imports the library whose objects it reads."""

from skgraph.graph._convert._attributes import Attributes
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
from skgraph.graph._convert._rdkit import FAILED_SMILES, is_rdkit, read_rdkit

__all__ = [
    "FAILED_SMILES",
    "Attributes",
    "absent_attribute",
    "feature_attributes",
    "is_grakel",
    "is_grakel_graph",
    "is_networkx",
    "is_pyg",
    "is_rdkit",
    "read_edges",
    "read_features",
    "read_grakel",
    "read_networkx",
    "read_pyg",
    "read_rdkit",
    "warn_of_unread_labels",
    "write_grakel",
    "write_networkx",
]
