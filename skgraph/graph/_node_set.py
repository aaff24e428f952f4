"""Nodes as samples."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from skgraph._typing import Array
from skgraph.graph._alignment import Selection, has_shuffled_numbers, match_rows
from skgraph.graph._frames import as_list, is_pandas, take_rows
from skgraph.graph._names import are_integers, as_text, is_numbering

if TYPE_CHECKING:
    from skgraph.graph._graph import Graph

_NOT_AN_ARRAY = (
    "A NodeSet cannot be {}, since that would drop the edges. To transform features in a "
    "Pipeline, wrap the step in NodeFeatureTransformer. For the plain matrix, use `.features`; "
    "for the nodes' ids, `.ids`."
)


# How many selections back a row number is recognised: enough for a split and a nested search.
MAX_DEPTH = 4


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
        self._history: list[Selection] = []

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
        ids = self._graph._ids
        return self._indices.copy() if ids is None else ids[self._indices]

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
        positions = self._graph._positions()
        found = np.array([positions.get(node, -1) for node in ids], dtype=np.int64)
        if len(absent := np.flatnonzero(~np.isin(found, self._indices))):
            node = ids[absent[0]]
            twins = [
                other for other in positions if other != node and as_text(other) == as_text(node)
            ]
            hint = f" The graph has {twins[0]!r}, of another type." if twins else ""
            raise KeyError(f"Unknown id {node!r}: it is not among these nodes' `.ids`.{hint}")
        return found

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, rows: Any) -> "NodeSet":
        if isinstance(rows, tuple):
            rows, *columns = rows
            if any(not (c is ... or (isinstance(c, slice) and c == slice(None))) for c in columns):
                raise TypeError(_NOT_AN_ARRAY.format("indexed by column"))
        if not isinstance(rows, slice):
            if is_pandas(rows) and rows.ndim == 1 and _is_mask(rows):
                rows = in_order_of(self, rows, "mask").astype(bool)
            rows = np.asarray(rows)
            if rows.ndim != 1 or (rows.size and rows.dtype.kind not in "biu"):
                raise TypeError(
                    "Index a NodeSet with a list of positions such as nodes[[0]], a slice or a "
                    "mask. Select by id with `.loc[ids]`, and columns from `.features`."
                )
            rows = rows if rows.size else rows.astype(np.int64)
            if rows.dtype != bool and len(rows) == len(self) > 2 and np.isin(rows, (0, 1)).all():
                raise ValueError(
                    "This index has a 0 or a 1 for each node, so it could be a mask or positions. "
                    "For a mask, pass `mask.astype(bool)`; for positions, use `.loc[ids]`."
                )
        selected = NodeSet(self._graph, self._indices[rows])
        selected._history = [s._replace(rows=s.rows[rows]) for s in self._selections()[:MAX_DEPTH]]
        return selected

    def _selections(self) -> list[Selection]:
        """These nodes' rows in this set, and in those that it was selected from."""
        return [Selection(np.arange(len(self)), has_shuffled_numbers(self.ids)), *self._history]

    def __iter__(self) -> NoReturn:
        raise TypeError(_NOT_AN_ARRAY.format("iterated"))

    def __array__(self, dtype: Any = None, copy: Any = None) -> NoReturn:
        raise TypeError(_NOT_AN_ARRAY.format("turned into an array"))

    def __reduce__(self) -> tuple[Any, ...]:
        return NodeSet, (self._graph, self._indices), {"history": list(map(tuple, self._history))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._history = [Selection(*fields) for fields in state["history"]]

    def __repr__(self) -> str:
        return f"NodeSet({len(self)} of {self._graph!r})"


class _ById:
    def __init__(self, nodes: NodeSet) -> None:
        self._nodes = nodes

    def __getitem__(self, ids: Iterable[Hashable]) -> NodeSet:
        return NodeSet(self._nodes.graph, self._nodes._find(ids))


def _is_mask(series: Any) -> bool:
    if series.dtype.kind == "b" and series.hasnans:
        raise ValueError("This mask has missing values. Decide them, as in `mask.fillna(False)`.")
    # A mask that was reindexed and then filled holds Python's booleans.
    is_boxed = series.dtype == object and all(isinstance(value, bool) for value in series)
    return bool(series.dtype.kind == "b" or is_boxed)


def on_graph(nodes: NodeSet, graph: "Graph") -> NodeSet:
    """The same selection of a graph that has the same nodes."""
    moved = NodeSet(graph, nodes.indices)
    moved._history = nodes._history
    return moved


def _rows_for(X: Any, values: Any, name: str) -> Array | None:
    if not isinstance(X, NodeSet) or not is_pandas(values):
        return None
    graph, table = X.graph, X.graph._features
    history = [*X._selections(), Selection(X.indices, has_shuffled_numbers(graph.node_ids))]
    if graph.has_node_ids:
        return match_rows(values.index, X.ids.tolist(), graph._positions(), True, history, name)
    if is_pandas(table) and not is_numbering(names := table.index.tolist()):
        # Only the feature table names these nodes.
        ids = table.index[X.indices].tolist()
        return match_rows(values.index, ids, set(names), True, history, name)
    return match_rows(values.index, X.ids.tolist(), graph._positions(), False, history, name)


def in_order_of(X: Any, values: Any, name: str) -> Any:
    """`values` with a row for each sample of X. A pandas index or a dict's keys are node ids."""
    if isinstance(X, NodeSet) and isinstance(values, Mapping):
        ids = X.ids.tolist()
        if absent := [node for node in ids if node not in values]:
            raise ValueError(
                f"{name} has no entry for node {absent[0]!r}. Add it, or drop the node."
            )
        return [values[node] for node in ids]
    rows = _rows_for(X, values, name)
    return values if rows is None else values.iloc[rows]


def refuse_other_order(X: Any, y: Any) -> None:
    """For a step that hands plain rows to another library, which pairs them with y by position."""
    if is_pandas(X) and is_pandas(y) and not X.index.equals(y.index):
        own, other = set(X.index), set(y.index)
        if own == other or (own & other and not are_integers(own)):
            raise ValueError(
                "X and y have the same names in their indexes, but in another order, and would be "
                "paired by position. Use y.loc[X.index], or y.to_numpy() if it already follows X."
            )
    if _rows_for(X, y, "y") is not None:
        raise ValueError(
            "y is indexed by the nodes' ids, but in another order, and the next step would pair "
            "them by position. Use X.loc[y.index], or y.to_numpy() if its rows already follow X."
        )
