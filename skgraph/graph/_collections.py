"""Sequences of graphs, in whatever form users hold them."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array
from skgraph.graph._convert import (
    FAILED_SMILES,
    Attributes,
    check_attributes,
    is_grakel,
    is_grakel_graph,
    is_networkx,
    is_pyg,
    is_pyg_batch,
    is_rdkit,
    read_grakel,
    read_networkx,
    read_pyg,
)
from skgraph.graph._frames import is_frame
from skgraph.graph._graph import Graph
from skgraph.graph._labels import is_missing, object_array
from skgraph.graph._node_set import NodeSet

_ONE_GRAPH = "X must be a sequence of graphs. If this is one graph, wrap it in a list: [graph]."


def graph_array(graphs: Sequence[Graph]) -> Array:
    """A 1-D array, so that folds and masks can index the graphs."""
    return object_array(graphs)


def as_graphs(X: Any, attributes: Attributes, fitting: bool = True) -> list[Graph]:
    """Convert every item of X, or raise an error that names the one that cannot be.

    Outside `fitting` an absent attribute only warns, since a few new graphs may rightly lack it.
    """
    items = _items(X)
    if attributes.weight is not None and all(type(item) is Graph for item in items):
        return items
    check_attributes(items, attributes, strict=fitting)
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
    if is_pyg_batch(X):
        return X.to_data_list()
    if hasattr(X, "dataset") and hasattr(X, "batch_sampler"):
        raise TypeError("A DataLoader may shuffle its graphs away from y. Pass `loader.dataset`.")
    if isinstance(X, Graph) or is_networkx(X) or is_pyg(X) or is_grakel_graph(X) or is_rdkit(X):
        raise TypeError(_ONE_GRAPH)
    if sp.issparse(X):
        raise TypeError(_ONE_GRAPH)
    if isinstance(X, Mapping | Set | str):
        raise TypeError(f"X must be an ordered sequence of graphs; got a {type(X).__name__}.")
    if is_frame(X) or (isinstance(X, np.ndarray) and X.ndim == 2):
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
    if isinstance(item, Graph):
        graph = item
    elif is_networkx(item):
        return Graph._from_parts(read_networkx(item, attributes))
    elif is_rdkit(item):
        graph = Graph.from_rdkit(item)
    elif is_missing(item):
        raise ValueError(FAILED_SMILES)
    elif isinstance(item, str):
        raise TypeError("this is text. If it is a SMILES, pass Chem.MolFromSmiles of it.")
    elif is_pyg_batch(item):
        raise TypeError("this Batch is several graphs. List those of `batch.to_data_list()`.")
    elif is_pyg(item) or is_grakel(item):
        graph = Graph._from_parts((read_pyg if is_pyg(item) else read_grakel)(item, attributes))
    elif sp.issparse(item) or is_frame(item) or np.ndim(item) == 2:
        graph = Graph(item)
    else:
        raise TypeError(
            f"this {type(item).__name__} is not a Graph, a networkx graph, an adjacency matrix, "
            f"an RDKit Mol, a PyG Data object or a GraKeL item. {_ONE_GRAPH}"
        )
    return graph if attributes.weight is not None else _unweighted(graph)


def _unweighted(graph: Graph) -> Graph:
    arcs = graph._arcs._replace(weights=np.ones_like(graph._arcs.weights))
    return Graph(
        arcs, node_features=graph._features, node_labels=graph._node_labels, node_ids=graph._ids
    )
