"""Readers of other libraries' graphs. None imports the library whose objects it reads."""

from skgraph.graph._convert._attributes import Attributes, Parts
from skgraph.graph._convert._edge_list import EdgeList, read_edges
from skgraph.graph._convert._grakel import is_grakel, is_grakel_graph, read_grakel, write_grakel
from skgraph.graph._convert._matrix import read_matrix
from skgraph.graph._convert._networkx import (
    feature_attributes,
    is_networkx,
    read_networkx,
    write_networkx,
)
from skgraph.graph._convert._pyg import is_pyg, is_pyg_batch, read_pyg
from skgraph.graph._convert._rdkit import FAILED_SMILES, is_rdkit, read_rdkit
from skgraph.graph._convert._unread import check_attributes

__all__ = [
    "FAILED_SMILES",
    "Attributes",
    "EdgeList",
    "Parts",
    "check_attributes",
    "feature_attributes",
    "is_grakel",
    "is_grakel_graph",
    "is_networkx",
    "is_pyg",
    "is_pyg_batch",
    "is_rdkit",
    "read_edges",
    "read_grakel",
    "read_matrix",
    "read_networkx",
    "read_pyg",
    "read_rdkit",
    "write_grakel",
    "write_networkx",
]
