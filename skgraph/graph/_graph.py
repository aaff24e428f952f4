"""The immutable graph."""

import zlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array, Matrix
from skgraph.graph._arcs import Arcs
from skgraph.graph._convert import (
    Attributes,
    EdgeList,
    Parts,
    check_attributes,
    feature_attributes,
    is_networkx,
    read_edges,
    read_grakel,
    read_matrix,
    read_networkx,
    read_pyg,
    read_rdkit,
    write_grakel,
    write_networkx,
)
from skgraph.graph._frames import copy_frame, is_frame
from skgraph.graph._labels import Labels, encode_labels, no_labels
from skgraph.graph._node_set import NodeSet
from skgraph.graph._numbers import numeric_features
from skgraph.graph._tables import (
    check_features,
    check_ids,
    check_node_labels,
    features_equal,
    index_ids,
    name_rows,
)
from skgraph.graph._union import join_arcs, join_labels, stack_features

PICKLE_FORMAT = 1
Result = TypeVar("Result")


class Graph:
    """An immutable graph, with optional weights, labels, features and node ids.

    It copies its inputs, and compares and hashes by content. Building one from
    :math:`m` edges takes :math:`O(m \\log m)` time and :math:`O(m)` memory.

    Parameters
    ----------
    adjacency : array-like or sparse matrix of shape (n_nodes, n_nodes)
        Entry :math:`A_{ij} \\ge 0` is the weight of the edge from node i to node j.
        Zero means no edge. A DataFrame's index and columns name the nodes.
    node_features : array-like, sparse matrix or DataFrame of shape (n_nodes, n_features)
        Numbers, or a table from pandas, polars or Arrow with any columns. Values may be
        missing. With `node_ids`, a pandas index is matched with them.
    node_labels : sequence, dict or Series, default=None
        The categories that the kernels read, not the classes to predict: ints, strings or
        tuples of them. A dict or Series, by node id, may leave nodes out.
    edge_labels : dict, default=None
        Maps ``(i, j)`` positions to labels. One direction is enough for an undirected graph.
    node_ids : sequence of hashable, default=None
        Distinct names for the nodes. By default they are numbered from 0.

    Examples
    --------
    >>> from skgraph import Graph
    >>> graph = Graph([[0, 1, 0], [1, 0, 2], [0, 2, 0]], node_labels=["C", "C", "O"])
    >>> graph
    Graph(3 nodes, 2 edges, undirected, node labels)
    >>> graph == Graph.from_networkx(graph.to_networkx())
    True
    """

    def __init__(
        self,
        adjacency: Any,
        *,
        node_features: Any = None,
        node_labels: Any = None,
        edge_labels: Mapping[tuple[int, int], Any] | None = None,
        node_ids: Iterable[Hashable] | None = None,
    ) -> None:
        # The package's own readers hand over arcs that are canonical already.
        node_features, node_labels = (
            name_rows(node_features, node_ids),
            name_rows(node_labels, node_ids),
        )
        arcs = adjacency
        if type(arcs) is not Arcs:
            arcs, node_ids = read_matrix(adjacency, edge_labels, node_ids)
        ids = None if node_ids is None else check_ids(node_ids, arcs.n_nodes)
        labels = check_node_labels(node_labels, ids, arcs.n_nodes)
        self._store(arcs, labels, check_features(node_features, ids, arcs.n_nodes), ids)

    def _store(self, arcs: Arcs, labels: Labels, features: Any, ids: Array | None) -> None:
        self._arcs, self._node_labels, self._features, self._ids = arcs, labels, features, ids
        self._from_structure: dict[Hashable, Any] = {}
        arrays = [*arcs[:3], *arcs.labels, *labels, ids, features]
        if isinstance(features, sp.csr_array):
            arrays += [features.data, features.indices, features.indptr]
        for array in arrays:
            if isinstance(array, np.ndarray):
                array.setflags(write=False)

    @classmethod
    def _from_parts(cls, parts: Parts) -> "Graph":
        arcs, features, labels, ids = parts
        return cls(arcs, node_features=features, node_labels=labels, node_ids=ids)

    @classmethod
    def from_networkx(
        cls,
        g: Any,
        *,
        weight: Hashable = "weight",
        node_label: Hashable = "label",
        edge_label: Hashable = "label",
        node_features: Any = None,
    ) -> "Graph":
        """Read any networkx graph. Rows follow the order of ``g.nodes``.

        Parallel edges with one label add their weights. With different labels they stay
        distinct edges, and `adjacency` is their sum.

        Parameters
        ----------
        g : networkx.Graph, DiGraph, MultiGraph or MultiDiGraph
            The graph. Its nodes become `node_ids`.
        weight, node_label, edge_label : str or None
            The attribute to read, or None to ignore it. An edge without a weight weighs 1.
        node_features : str, list of str, matrix or DataFrame, default=None
            The node attributes that hold the features, or the features themselves.

        Returns
        -------
        Graph
        """
        if not is_networkx(g):
            raise TypeError(f"from_networkx takes a networkx graph; got {type(g).__name__}.")
        names = tuple(feature_attributes(node_features))
        attributes = Attributes(weight, node_label, edge_label, names)
        check_attributes([g], attributes)
        parts = read_networkx(g, attributes)
        return cls._from_parts(parts if names else parts._replace(features=node_features))

    @classmethod
    def from_edges(
        cls,
        edges: Any,
        *,
        source: Hashable = None,
        target: Hashable = None,
        node_ids: Iterable[Hashable] | None = None,
        weights: Any = None,
        edge_labels: Any = None,
        directed: bool = False,
        repeats: str = "merge",
        node_features: Any = None,
        node_labels: Any = None,
    ) -> "Graph":
        """Read a list or table of edges.

        Parameters
        ----------
        edges : list, array or DataFrame of shape (n_edges, 2)
            Pairs of node ids, or a wider table from pandas, polars or Arrow.
        source, target : str, default=None
            The columns of a wider table that hold the pairs.
        node_ids : sequence of hashable, default=None
            Every node, in order. By default the index of `node_features`, or else the
            order of first appearance in `edges`.
        weights, edge_labels : str or sequence of length n_edges, default=None
            The name of a column, or one value for each row of `edges`.
        directed : bool, default=False
            Whether an edge leads only from its first node to its second.
        repeats : {"merge", "sum", "count"}, default="merge"
            Rows with the same ends and label, in either order if undirected, are one edge. Their
            weights must agree, or are added, or their number is its weight.
        node_features, node_labels : default=None
            As for :class:`Graph`.

        Returns
        -------
        Graph
        """
        edge_list = EdgeList(edges, source, target, weights, edge_labels, directed, repeats)
        node_features, node_labels = (
            name_rows(node_features, node_ids),
            name_rows(node_labels, node_ids),
        )
        arcs, ids = read_edges(edge_list, node_ids, node_features, node_labels)
        return cls(arcs, node_features=node_features, node_labels=node_labels, node_ids=ids)

    @classmethod
    def from_pyg(
        cls,
        data: Any,
        *,
        weight: Hashable = "weight",
        node_label: Hashable = "label",
        edge_label: Hashable = "label",
        node_features: Any = None,
    ) -> "Graph":
        """Read a PyTorch Geometric ``Data`` object, but never its ``y``.

        Parameters
        ----------
        data : torch_geometric.data.Data
            ``x`` becomes the features and ``edge_weight`` the weights. One-hot or integer
            rows of ``x`` and ``edge_attr`` also become labels. A ``Batch`` becomes one graph.
        weight, node_label, edge_label : str or None
            Another attribute to read in place of those, or None to ignore that part.
        node_features : str or list of str, default=None
            The attributes that hold the features, in place of ``x``.

        Returns
        -------
        Graph
        """
        if node_features is not None and not feature_attributes(node_features):
            raise TypeError(
                "node_features must name attributes; with_node_features takes a matrix."
            )
        names = tuple(feature_attributes(node_features))
        attributes = Attributes(weight, node_label, edge_label, names)
        check_attributes([data], attributes)
        return cls._from_parts(read_pyg(data, attributes))

    @classmethod
    def from_grakel(
        cls, item: Any, *, node_label: Hashable = "label", edge_label: Hashable = "label"
    ) -> "Graph":
        """Read one item of a GraKeL data set.

        Parameters
        ----------
        item : grakel.Graph or list
            ``[edges, node labels, edge labels]``, of which the labels are optional.
            Attribute vectors in place of node labels become features.
        node_label, edge_label : "label" or None
            None ignores those labels.

        Returns
        -------
        Graph
        """
        return cls._from_parts(read_grakel(item, Attributes("weight", node_label, edge_label)))

    @classmethod
    def from_rdkit(cls, mol: Any) -> "Graph":
        """Read an RDKit molecule. Node i is atom i.

        A node's label is (element, hydrogen count, formal charge, in a ring, aromatic), such
        as ``("C", 1, 0, 1, 1)`` in benzene. An edge's is its bond type, such as "AROMATIC".

        Parameters
        ----------
        mol : rdkit.Chem.Mol
            A sanitised molecule, as ``Chem.MolFromSmiles`` returns.

        Returns
        -------
        Graph
        """
        return cls._from_parts(read_rdkit(mol))

    @classmethod
    def disjoint_union(cls, graphs: Iterable["Graph"]) -> "Graph":
        """Put graphs side by side, so that a node estimator can learn from them all.

        Parameters
        ----------
        graphs : sequence of Graph
            They need the same feature columns. Their nodes keep their order, and node x of
            graph number k gets the id ``(k, x)``.

        Returns
        -------
        Graph
        """
        graphs = list(graphs)
        if not graphs or not all(isinstance(graph, Graph) for graph in graphs):
            raise TypeError("disjoint_union takes a list of Graph objects; convert others first.")
        return cls(
            join_arcs([graph._arcs for graph in graphs]),
            node_features=stack_features([graph._features for graph in graphs]),
            node_labels=join_labels([graph._node_labels for graph in graphs]),
            node_ids=[(k, x) for k, graph in enumerate(graphs) for x in graph.node_ids.tolist()],
        )

    def to_networkx(self) -> Any:
        """Return a networkx graph with the attributes "weight", "label" and "features"."""
        ids = self.node_ids.tolist()
        return write_networkx(self._arcs, self._node_labels, ids, self._features, self.directed)

    def to_grakel(self) -> list[Any]:
        """Return ``[adjacency, node labels, edge labels]``, by position, for GraKeL's kernels."""
        return write_grakel(self._arcs, self._node_labels)

    def with_node_features(self, node_features: Any) -> "Graph":
        """Return this graph with other features.

        Parameters
        ----------
        node_features : array-like, sparse matrix, DataFrame or None
            As for :class:`Graph`.

        Returns
        -------
        Graph
        """
        features = check_features(node_features, self._ids, self.n_nodes)
        graph = object.__new__(type(self))
        graph._store(self._arcs, self._node_labels, features, self._ids)
        graph._from_structure = self._from_structure
        return graph

    @property
    def adjacency(self) -> sp.csr_array:
        """The weights, as a canonical ``csr_array`` of shape (n_nodes, n_nodes)."""
        indptr, targets, weights, _ = self._arcs
        shape = (self.n_nodes, self.n_nodes)
        matrix = sp.csr_array((weights, targets, indptr), shape, copy=True)
        matrix.sum_duplicates()
        return matrix

    @property
    def node_features(self) -> Any:
        """The features (an array, a ``csr_array`` or a DataFrame), or None."""
        if isinstance(self._features, sp.csr_array):
            return sp.csr_array(self._features)
        return copy_frame(self._features) if is_frame(self._features) else self._features

    @property
    def node_labels(self) -> Array | None:
        """Each node's label, with None for a missing one; None if no node has a label."""
        return self._node_labels.values

    @property
    def node_ids(self) -> Array:
        """Each node's id."""
        return np.arange(self.n_nodes) if self._ids is None else self._ids

    @property
    def has_node_ids(self) -> bool:
        """Whether the nodes were given ids, rather than numbered by position."""
        return self._ids is not None

    @property
    def edges(self) -> Array:
        """The ids of each edge's two nodes, of shape (n_edges, 2), as `from_edges` takes them."""
        ends = np.column_stack([self._arcs.sources, self._arcs.targets])
        return self.node_ids[ends[self._edge_mask()]]

    @property
    def edge_weights(self) -> Array:
        """The weight of each row of `edges`."""
        return self._arcs.weights[self._edge_mask()]

    @property
    def edge_labels(self) -> Array | None:
        """The label of each row of `edges`, with None for a missing one; None if none has one."""
        return self._arcs.labels.take(self._edge_mask()).values

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return self._arcs.n_nodes

    @property
    def n_edges(self) -> int:
        """The number of edges; an undirected edge counts once."""
        return int(self._edge_mask().sum())

    @property
    def directed(self) -> bool:
        """Whether some edge lacks a reverse with the same weight and label."""
        return remember(self, _is_directed)

    @property
    def nodes(self) -> NodeSet:
        """All nodes, as samples for the node classifiers."""
        return NodeSet(self, np.arange(self.n_nodes))

    @cached_property
    def _numeric_features(self) -> Matrix:
        return numeric_features(self._features, self.node_ids)

    def _positions(self) -> dict[Any, int]:
        return remember(self, _positions)

    def _edge_mask(self) -> Array:
        """The arcs that stand for an edge: of an undirected one's two, the first."""
        return (self._arcs.sources <= self._arcs.targets) | self.directed

    def _structure(self) -> list[Array]:
        return [*self._arcs[:3], self._arcs.labels.keys, self._node_labels.keys]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        return self is other or (
            all(map(np.array_equal, self._structure(), other._structure()))
            and np.array_equal(self.node_ids, other.node_ids)
            and features_equal(self._features, other._features)
        )

    def __hash__(self) -> int:
        return hash(tuple(zlib.crc32(array.data) for array in self._structure()))

    def __repr__(self) -> str:
        parts = [f"{self.n_nodes} nodes", f"{self.n_edges} edges"]
        parts.append("directed" if self.directed else "undirected")
        if self._features is not None:
            parts.append(f"{self._features.shape[1]} features")
        if self.node_labels is not None:
            parts.append("node labels")
        if self._arcs.labels.values is not None:
            parts.append("edge labels")
        return f"Graph({', '.join(parts)})"

    def __getstate__(self) -> dict[str, Any]:
        return {
            "format": PICKLE_FORMAT,
            "indptr": self._arcs.indptr,
            "targets": self._arcs.targets,
            "weights": self._arcs.weights,
            "edge_labels": self._arcs.labels.values,
            "node_labels": self._node_labels.values,
            "node_features": self._features,
            "node_ids": self._ids,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["format"] > PICKLE_FORMAT:
            raise ValueError("A later version of skgraph pickled this graph; upgrade to read it.")

        def labels(values: Array | None, count: int) -> Labels:
            return no_labels(count) if values is None else encode_labels(values, "item")

        indptr, targets = state["indptr"], state["targets"]
        arcs = Arcs(indptr, targets, state["weights"], labels(state["edge_labels"], len(targets)))
        node_labels = labels(state["node_labels"], arcs.n_nodes)
        self._store(arcs, node_labels, state["node_features"], state["node_ids"])


def arcs_of(graph: Graph) -> Arcs:
    """The graph's own read-only arcs, for the estimators, which cannot afford a copy."""
    return graph._arcs


def node_labels_of(graph: Graph) -> Labels:
    """The node labels with their keys."""
    return graph._node_labels


def features_of(graph: Graph) -> Matrix:
    """The features as finite numbers, which are checked only once."""
    return graph._numeric_features


def remember(graph: Graph, function: Callable[..., Result], *arguments: Hashable) -> Result:
    """``function(graph, *arguments)``, computed once. It must not read the features.

    With this, the cost of predicting a few nodes does not follow the size of their graph.
    """
    key = function, *arguments
    if key not in graph._from_structure:
        graph._from_structure[key] = function(graph, *arguments)
    return graph._from_structure[key]


def _is_directed(graph: Graph) -> bool:
    return not graph._arcs.is_symmetric()


def _positions(graph: Graph) -> dict[Any, int]:
    return index_ids(graph.node_ids)
