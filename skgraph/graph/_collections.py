"""Sequences of graphs, in whatever form users hold them."""

import warnings
from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array
from skgraph.graph._convert import (
    FAILED_SMILES,
    Attributes,
    absent_attribute,
    is_grakel,
    is_grakel_graph,
    is_networkx,
    is_pyg,
    is_rdkit,
    read_features,
    read_networkx,
    warn_of_unread_labels,
)
from skgraph.graph._graph import Graph
from skgraph.graph._labels import is_missing, object_array
from skgraph.graph._node_set import NodeSet
from skgraph.graph._tables import is_pandas

_ONE_GRAPH = "X must be a sequence of graphs. If this is one graph, wrap it in a list: [graph]."


def graph_array(graphs: Sequence[Graph]) -> Array:
    """A 1-D array, so that folds and masks can index the graphs."""
    return object_array(graphs)


def as_graphs(X: Any, attributes: Attributes, fitting: bool = True) -> list[Graph]:
    """Convert every item of X, or raise an error that names the one that cannot be.

    Outside `fitting` an absent attribute only warns, since a few new graphs may rightly lack it.
    """
    weight, node_label, edge_label, *_ = attributes
    items = _items(X)
    if weight is not None and all(type(item) is Graph for item in items):
        return items
    from_networkx = [item for item in items if is_networkx(item)]
    if problem := absent_attribute(from_networkx, weight, node_label, edge_label):
        if fitting:
            raise ValueError(problem)
        warnings.warn(problem, stacklevel=3)
    warn_of_unread_labels(from_networkx, node_label, attributes.node_features)
    graphs = []
    for index, item in enumerate(items):
        try:
            graphs.append(_convert(item, attributes))
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"Graph {index}: {error}") from error
    return graphs


def _items(X: Any) -> list[Any]:
    if isinstance(X, NodeSet):
        raise TypeError("X must be a sequence of graphs; a NodeSet is for the node classifiers.")
    if isinstance(X, Graph) or is_networkx(X) or is_pyg(X) or is_grakel_graph(X) or is_rdkit(X):
        raise TypeError(_ONE_GRAPH)
    if sp.issparse(X):
        raise TypeError(_ONE_GRAPH)
    if isinstance(X, Mapping | Set | str):
        raise TypeError(f"X must be an ordered sequence of graphs; got a {type(X).__name__}.")
    if (is_pandas(X) or isinstance(X, np.ndarray)) and X.ndim == 2:
        X = np.asarray(X)
        if X.dtype != object or X.shape[1] > 3:
            raise TypeError(_ONE_GRAPH)
        # A column of graphs, or GraKeL items that numpy has stacked.
        X = X[:, 0] if X.shape[1] == 1 else X.tolist()
    items = list(X)
    if not items:
        raise ValueError("X holds no graphs. If it is a generator, it may be used up.")
    return items


def _convert(item: Any, attributes: Attributes) -> Graph:
    weight, node_label, edge_label, names, wants_features = attributes
    if isinstance(item, Graph):
        graph = item
    elif is_networkx(item):
        arcs, labels, ids = read_networkx(item, weight, node_label, edge_label)
        features = read_features(item, list(names)) if names else None
        return Graph(arcs, node_features=features, node_labels=labels, node_ids=ids)
    elif is_rdkit(item):
        graph = Graph.from_rdkit(item)
    elif is_missing(item):
        raise ValueError(FAILED_SMILES)
    elif isinstance(item, str):
        raise TypeError("this is text. If it is a SMILES, pass Chem.MolFromSmiles of it.")
    elif is_pyg(item) or is_grakel(item):
        graph = Graph.from_pyg(item) if is_pyg(item) else Graph.from_grakel(item)
        if (
            not wants_features
            and node_label is not None
            and graph.node_labels is None
            and graph._features is not None
        ):
            warnings.warn(
                "These graphs have continuous node attributes and no labels, and the kernels "
                "read labels only. Bin the attributes, or pass node_label=None.",
                stacklevel=2,
            )
    elif sp.issparse(item) or np.ndim(item) == 2:
        graph = Graph(item)
    else:
        raise TypeError(
            f"this {type(item).__name__} is not a Graph, a networkx graph, an adjacency matrix, "
            f"an RDKit Mol, a PyG Data object or a GraKeL item. {_ONE_GRAPH}"
        )
    return graph if weight is not None else _unweighted(graph)


def _unweighted(graph: Graph) -> Graph:
    arcs = graph._arcs._replace(weights=np.ones_like(graph._arcs.weights))
    return Graph(
        arcs, node_features=graph._features, node_labels=graph._node_labels, node_ids=graph._ids
    )
