"""Nodes as samples."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from skgraph._typing import Array
from skgraph.graph._tables import as_list, take_rows

if TYPE_CHECKING:
    from skgraph.graph._graph import Graph

_NOT_AN_ARRAY = (
    "A NodeSet cannot be {}, since that would drop the edges. To transform features in a "
    "Pipeline, wrap the step in NodeFeatureTransformer. For the plain matrix, use `.features`; "
    "for the nodes' ids, `.ids`."
)


class NodeSet:
    """Some nodes of a graph, as samples that keep a reference to the whole graph.

    Get one from :attr:`Graph.nodes`, and select from it with an array of positions, a slice
    or a mask. So scikit-learn's splitters cut the samples and never the edges. A selection
    of :math:`k` nodes costs :math:`O(k)` and copies no part of the graph.

    Parameters
    ----------
    graph : Graph
        The whole graph.
    indices : array-like of int, shape (n_samples,)
        The positions of these nodes in the graph.

    Examples
    --------
    >>> from skgraph import Graph
    >>> nodes = Graph.from_edges([("a", "b"), ("b", "c")]).nodes
    >>> nodes[1:].ids.tolist()
    ['b', 'c']
    >>> nodes.loc[["c", "a"]].indices.tolist()
    [2, 0]
    >>> nodes.drop(["b"])
    NodeSet(2 of Graph(3 nodes, 2 edges, undirected))
    """

    def __init__(self, graph: "Graph", indices: Any) -> None:
        indices = np.asarray(indices)
        if indices.ndim != 1 or (indices.size and indices.dtype.kind not in "iu"):
            raise TypeError("indices must be a 1-D array of node positions.")
        if ((indices < 0) | (indices >= graph.n_nodes)).any():
            raise IndexError(f"indices must lie between 0 and {graph.n_nodes - 1}.")
        self._graph = graph
        self._indices = indices.astype(np.int64)
        self._indices.setflags(write=False)

    @property
    def graph(self) -> "Graph":
        """The whole graph."""
        return self._graph

    @property
    def indices(self) -> Array:
        """The positions of these nodes in the graph."""
        return self._indices

    @property
    def ids(self) -> Array:
        """The ids of these nodes."""
        return self._graph.node_ids[self._indices]

    @property
    def features(self) -> Any:
        """These nodes' rows of the feature matrix, or None if the graph has no features."""
        features = self._graph._features
        return None if features is None else take_rows(features, self._indices)

    @property
    def shape(self) -> tuple[int, int]:
        """(n_samples, n_features)."""
        features = self._graph._features
        return len(self), 0 if features is None else features.shape[1]

    @property
    def loc(self) -> "_ById":
        """Select by id: ``nodes.loc[ids]`` holds those nodes, in that order."""
        return _ById(self)

    def drop(self, ids: Iterable[Hashable]) -> "NodeSet":
        """Return these nodes without some. The graph keeps them all.

        Parameters
        ----------
        ids : sequence of hashable
            The ids of the nodes to leave out.

        Returns
        -------
        NodeSet
        """
        return self[~np.isin(self._indices, self._find(ids))]

    def _find(self, ids: Iterable[Hashable]) -> Array:
        if isinstance(ids, str) or not isinstance(ids, Iterable):
            raise TypeError(f"Select nodes with a list of ids, such as [{ids!r}].")
        ids = as_list(ids)
        if ids and all(isinstance(node, bool) for node in ids):
            raise TypeError("These are booleans, not ids. Select by mask with nodes[mask].")
        positions = self._graph._positions
        found = np.array([positions.get(node, -1) for node in ids], dtype=np.int64)
        if len(absent := np.flatnonzero(~np.isin(found, self._indices))):
            raise KeyError(f"Unknown id {ids[absent[0]]!r}: it is not among these nodes' `.ids`.")
        return found

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, rows: Any) -> "NodeSet":
        if isinstance(rows, tuple):
            rows, *columns = rows
            if any(not (c is ... or (isinstance(c, slice) and c == slice(None))) for c in columns):
                raise TypeError(_NOT_AN_ARRAY.format("indexed by column"))
        if not isinstance(rows, slice):
            rows = np.asarray(rows)
            if rows.ndim != 1 or (rows.size and rows.dtype.kind not in "biu"):
                raise TypeError(
                    "Index a NodeSet with a list of positions such as nodes[[0]], a slice or a "
                    "mask. Select by id with `.loc[ids]`, and columns from `.features`."
                )
            rows = rows if rows.size else rows.astype(np.int64)
        return NodeSet(self._graph, self._indices[rows])

    def __iter__(self) -> NoReturn:
        raise TypeError(_NOT_AN_ARRAY.format("iterated"))

    def __array__(self, dtype: Any = None, copy: Any = None) -> NoReturn:
        raise TypeError(_NOT_AN_ARRAY.format("turned into an array"))

    def __reduce__(self) -> tuple[Any, ...]:
        return NodeSet, (self._graph, self._indices)

    def __repr__(self) -> str:
        return f"NodeSet({len(self)} of {self._graph!r})"


class _ById:
    def __init__(self, nodes: NodeSet) -> None:
        self._nodes = nodes

    def __getitem__(self, ids: Iterable[Hashable]) -> NodeSet:
        return NodeSet(self._nodes.graph, self._nodes._find(ids))
