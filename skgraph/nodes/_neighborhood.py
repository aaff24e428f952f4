"""A graph's nodes as a plain table, for any estimator."""

import warnings
from collections.abc import Iterator, Sequence
from functools import wraps
from typing import Any, Self, TypeVar

import numpy as np
import scipy.sparse as sp
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from skgraph._checks import check_choice, check_count, check_flag, check_memory, fresh_fit
from skgraph._typing import Array, Matrix
from skgraph.graph import (
    Graph,
    NodeSet,
    arcs_of,
    encode_labels,
    is_pandas,
    numeric_features,
    object_array,
    refuse_other_order,
    remember,
)
from skgraph.nodes._aggregation import AGGREGATES, aggregate
from skgraph.nodes._base import NodeEstimator
from skgraph.nodes._common import orient, reach_in_steps, submatrix

DIRECTIONS = {"undirected": ["undirected"], "in": ["in"], "out": ["out"], "both": ["in", "out"]}
Transformer = TypeVar("Transformer", bound=type[TransformerMixin])


def _neighbours(graph: Graph, direction: str, label_key: int | None = None) -> sp.csr_array:
    """The weights to each node's neighbours, over all edges or over those with one label."""
    if label_key is None:
        return orient(graph.adjacency, direction)
    arcs = arcs_of(graph)
    chosen = arcs.labels.keys == np.uint64(label_key)
    entries = arcs.weights[chosen], (arcs.sources[chosen], arcs.targets[chosen])
    return orient(sp.csr_array(entries, (graph.n_nodes, graph.n_nodes)), direction)


def _indexed_by_ids(transformer: Transformer) -> Transformer:
    """scikit-learn makes the DataFrame after `transform` returns, and knows nothing of ids."""
    plain = transformer.transform

    @wraps(plain)
    def transform(self: Any, X: Any) -> Any:
        table = plain(self, X)
        if is_pandas(table) and isinstance(X, NodeSet):
            table.index = X.ids
        return table

    transformer.transform = transform
    return transformer


@_indexed_by_ids
class NeighborhoodFeatures(TransformerMixin, NodeEstimator):
    """Describe each node by its own features and its neighbours', as a plain table.

    Any scikit-learn estimator, ``permutation_importance`` and SHAP then work on a graph. The
    columns are the node's features and its number of neighbours, then each aggregate of those
    over its neighbours, applied again for each further hop. It never reads y. Time is linear in
    the edges that the asked nodes reach. See :doc:`/guide/nodes`.

    Missing values are skipped. Over no neighbours, every aggregate is 0. Over neighbours whose
    values are all missing, "sum" is 0 and the others are NaN. A node with a self-loop is one of
    its own neighbours.

    Parameters
    ----------
    n_hops : int, default=2
        How often each aggregate is applied.
    aggregates : sequence of str, default=("mean", "max", "min")
        Any of those, "sum" and "std". Only "mean" and "sum" use the edge weights.
    direction : {"auto", "undirected", "in", "out", "both"}, default="auto"
        Which neighbours count. "both" puts "in" and "out" side by side. "auto" is "both" if the
        fitted graph is directed, and else "undirected".
    by_edge_label : bool, default=False
        Whether to repeat the first hop over the edges of each fitted label.

    Attributes
    ----------
    directions_ : list of str
        The directions in use.
    edge_labels_ : ndarray
        The edge labels that have columns of their own.
    fitted_with_edges_ : bool
        Whether the fitted graph had edges. If so, transforming a plain array warns.
    n_features_in_ : int
        The number of node features, which may be 0.

    See Also
    --------
    StackedGCNRWClassifier : A whole model, which suits many sparse features better.
    NodeFeatureTransformer : Encodes or reduces the features before this step.

    References
    ----------
    Platonov, Kuznedelev, Diskin, Babenko and Prokhorenkova, "A critical look at the evaluation of
    GNNs under heterophily", ICLR 2023, for the sets on which it was measured.

    Examples
    --------
    >>> from skgraph import Graph, NeighborhoodFeatures
    >>> graph = Graph([[0, 1, 1], [1, 0, 0], [1, 0, 0]], node_features=[[1], [2], [6]])
    >>> step = NeighborhoodFeatures(1, aggregates=["mean"])
    >>> step.fit_transform(graph.nodes[:2])
    array([[1., 2., 4., 1.],
           [2., 1., 1., 2.]])
    >>> step.get_feature_names_out().tolist()
    ['x0', 'degree', 'mean(x0)', 'mean(degree)']
    """

    def __init__(
        self,
        n_hops: int = 2,
        *,
        aggregates: Sequence[str] = ("mean", "max", "min"),
        direction: str = "auto",
        by_edge_label: bool = False,
    ) -> None:
        self.n_hops, self.aggregates = n_hops, aggregates
        self.direction, self.by_edge_label = direction, by_edge_label

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        """Settle the columns.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            Nodes. A plain matrix is a graph with no edges.
        y : array-like, default=None
            Its values are never read. An index that contradicts the order of X is refused,
            since the next step could not notice.

        Returns
        -------
        self
        """
        with fresh_fit(self):
            self._check_parameters()
            graph = self._read_nodes(X, reset=True).graph
            refuse_other_order(X, y)
            automatic = "both" if graph.directed else "undirected"
            self.directions_ = list(DIRECTIONS.get(self.direction, DIRECTIONS[automatic]))
            labels = graph.edge_labels if self.by_edge_label else ()
            if labels is None:
                warnings.warn(
                    "by_edge_label=True adds no column, since this graph has no edge labels. "
                    "Pass them to the graph as edge_labels.",
                    stacklevel=2,
                )
            self.edge_labels_ = object_array(
                sorted(set(() if labels is None else labels), key=repr)
            )
        return self

    def transform(self, X: Any) -> Matrix:
        """Return a row for each node.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            Nodes of any graph with the fitted graph's features.

        Returns
        -------
        ndarray or csr_array of shape (n_samples, n_columns)
            Sparse if the features are. A pandas output is indexed by the nodes' ids.
        """
        check_is_fitted(self)
        graph, features, rows = self._read_nodes(X, reset=False)
        matrices = [remember(graph, _neighbours, way) for way in self.directions_]
        sets = reach_in_steps(matrices, np.unique(rows), self.n_hops)
        own = _own_features(graph, features, sets[0])
        degrees = np.column_stack([m.indptr[sets[0] + 1] - m.indptr[sets[0]] for m in matrices])
        base = sp.hstack([sp.csr_array(own), sp.csr_array(degrees)], "csr", np.float64)
        blocks = self._blocks(graph, base, sets, rows)
        if not isinstance(own, np.ndarray):
            return _side_by_side(list(blocks))
        shape = len(rows), len(self._templates()), base.shape[1]
        check_memory(8 * np.prod(shape), "This table", "Reduce the features, or make them sparse")
        table = np.empty(shape)
        for position, block in enumerate(blocks):
            table[:, position] = block.toarray()
        return table.reshape(len(rows), -1)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return a name for each column, such as "max(max(age))".

        Parameters
        ----------
        input_features : array-like of str, default=None
            The names of the node features. By default a table's own, or else x0, x1 and so on.

        Returns
        -------
        ndarray of str
        """
        names = list(OneToOneFeatureMixin.get_feature_names_out(self, input_features))
        for way in self.directions_:
            degree = f"{_prefix(way)}degree"
            while degree in names:
                degree = f"graph_{degree}"
            names.append(degree)
        return object_array([f"{a}{name}{b}" for a, b in self._templates() for name in names])

    def _check_parameters(self) -> None:
        check_count(self.n_hops, "n_hops", 0)
        check_choice(self.direction, "direction", ["auto", *DIRECTIONS])
        check_flag(self.by_edge_label, "by_edge_label")
        if not isinstance(self.aggregates, list | tuple | np.ndarray):
            raise TypeError(
                f"aggregates must be a list, such as ['mean']; got {self.aggregates!r}."
            )
        for name in self.aggregates:
            check_choice(name, "Each of aggregates", AGGREGATES)

    def _numbers(self, graph: Graph) -> None:
        """Only the nodes that are reached get converted."""

    def _kinds(self) -> list[tuple[str, str]]:
        return [(way, name) for way in self.directions_ for name in dict.fromkeys(self.aggregates)]

    def _templates(self) -> list[tuple[str, str]]:
        """For each of `_blocks`, what stands before and after a feature's name."""
        calls = [f"{_prefix(way)}{name}(" for way, name in self._kinds()]
        templates = [("", "")]
        templates += [
            (call * hop, ")" * hop) for hop in range(1, self.n_hops + 1) for call in calls
        ]
        labels = self.edge_labels_.tolist() if self.n_hops else []
        return templates + [(call, f", edge={label!r})") for label in labels for call in calls]

    def _blocks(
        self, graph: Graph, base: sp.csr_array, sets: list[Array], rows: Array
    ) -> Iterator[sp.csr_array]:
        """The rows of `base`, then of each of its aggregates. `sets` shrinks with each hop."""

        def step(values: sp.csr_array, hop: int, way: str, name: str, *label: int) -> sp.csr_array:
            neighbours = remember(graph, _neighbours, way, *label)
            return aggregate(submatrix(neighbours, sets[hop], sets[hop - 1]), values, name)

        yield base[sets[0].searchsorted(rows)]
        latest = dict.fromkeys(self._kinds(), base)
        for hop in range(1, self.n_hops + 1):
            for kind in self._kinds():
                latest[kind] = step(latest[kind], hop, *kind)
                yield latest[kind][sets[hop].searchsorted(rows)]
        for key in encode_labels(self.edge_labels_, "edge").keys.tolist() if self.n_hops else []:
            for way, name in self._kinds():
                yield step(base, 1, way, name, key)[sets[1].searchsorted(rows)]


def _prefix(direction: str) -> str:
    return "" if direction == "undirected" else f"{direction}_"


def _own_features(graph: Graph, plain: Matrix | None, nodes: Array) -> Matrix:
    if plain is not None:
        return plain[nodes]
    reached = NodeSet(graph, nodes)
    if not reached.shape[1]:
        return np.empty(reached.shape)
    return numeric_features(reached.features, reached.ids, allow_missing=True)


def _side_by_side(blocks: list[sp.csr_array]) -> sp.csr_array:
    table = sp.hstack(blocks, format="csr")
    table.eliminate_zeros()
    table.sort_indices()
    if table.nnz < 2**31:  # Many estimators take only 32-bit indices.
        table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    return table
