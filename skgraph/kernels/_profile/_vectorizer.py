"""The walk profile as a sparse matrix."""

from collections.abc import Hashable
from numbers import Integral
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.utils.validation import check_is_fitted

from skgraph._checks import check_count, check_flag, check_number, fresh_fit
from skgraph._compiled import compiled, factorize
from skgraph._typing import Array, Seed
from skgraph.graph import Graph, node_labels_of, object_array
from skgraph.kernels._profile._base import VIEWS, WalkProfile
from skgraph.kernels._profile._counts import Counts, join, locate
from skgraph.kernels._profile._names import name_terms


def terms_and_frequencies(
    parts: list[Counts], vocabulary: Array, n_jobs: int | None
) -> tuple[Array, Array]:
    """Each column's term, and the number of graphs that have it."""
    terms = np.empty((len(vocabulary), parts[0].terms.shape[1]), np.int64)
    frequencies = np.zeros(len(vocabulary), np.int64)
    for index, places in enumerate(locate(parts, vocabulary, n_jobs)):
        _note_terms(parts[index].matrix.indices, parts[index].terms, places, terms, frequencies)
        parts[index] = parts[index]._replace(terms=np.empty(0))  # This frees them.
    return terms, frequencies


@compiled
def _note_terms(
    indices: Array, own: Array, places: Array, terms: Array, frequencies: Array
) -> None:
    counts = np.zeros(len(places), np.int32)
    for column in indices:
        counts[np.uint64(column)] += 1
    for column, place in enumerate(places):
        if not frequencies[place]:
            for field in range(own.shape[1]):
                terms[place, field] = own[column, field]
        frequencies[place] += counts[column]


def labels_by_key(graphs: list[Graph]) -> tuple[Array, Array]:
    """The keys of the graphs' node labels, and those labels."""
    labels = [node_labels_of(graph) for graph in graphs]
    keys = np.concatenate([part.keys for part in labels])
    starts = np.cumsum([0] + [len(part.keys) for part in labels])
    nodes = factorize(keys)[1]
    nodes = nodes[keys[nodes] != 0]
    owners = starts.searchsorted(nodes, side="right") - 1
    values = [graphs[g].node_labels[x - starts[g]] for g, x in zip(owners, nodes, strict=True)]
    return keys[nodes].view(np.int64), object_array(values)


class WalkProfileVectorizer(WalkProfile):
    """The counts behind :class:`WalkProfileKernel`, as a sparse matrix with named columns.

    Forests and linear models accept it. Time and memory are linear in the number of graphs.
    What no fitted graph has gets no column. See :doc:`/guide/kernels`.

    Parameters
    ----------
    wl_iterations : int, default=3
        The depth of the deepest subtrees.
    n_steps : int, default=6
        The length of the longest walks.
    use_features : bool, default=True
        Whether to count the feature view, if the graphs have node features.
    min_df : int or float, default=1
        The fewest fitted graphs that a column must occur in; a float is a share of them.
    node_label, edge_label : str or None, default="label"
        The networkx or PyG attribute that holds the labels. None ignores those of any input.
    weight : str or None, default="weight"
        The attribute that holds the edge weights. None ignores them.
    node_features : str or list of str, default=None
        The networkx or PyG attributes that hold the node features. Other graphs bring their own.
    random_state : int, RandomState or None, default=None
        Seeds the centres of the feature view. The other views draw nothing.
    n_jobs : int, default=None
        The number of joblib workers, which are threads unless you choose a backend.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    views_ : ndarray of shape (n_columns,)
        Each column's view: "subtrees", "walks" or "features".
    terms_ : ndarray of shape (n_columns, 5)
        What each column counts, coded; :meth:`get_feature_names_out` spells it out.
    labels_, label_keys_ : ndarray
        The fitted node labels, and their codes in `terms_`.
    vocabularies_, node_feature_names_, partitions_, known_labels_, seed_
        As for :class:`WalkProfileKernel`.

    See Also
    --------
    WalkProfileKernel : Compares these counts by MinMax, which is usually more accurate.
    KernelFeatures : The features of the sampled random-walk kernels.

    References
    ----------
    Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt, "Weisfeiler-Lehman Graph
    Kernels", JMLR 12, 2011.

    Xu, Ting and Jiang, "Isolation Graph Kernel", AAAI 2021.

    Examples
    --------
    >>> from skgraph import Graph, WalkProfileVectorizer
    >>> water = Graph([[0, 1, 1], [1, 0, 0], [1, 0, 0]], node_labels=["O", "H", "H"])
    >>> vectorizer = WalkProfileVectorizer()
    >>> counts = vectorizer.fit_transform([water]).toarray()[0]
    >>> named = dict(zip(vectorizer.get_feature_names_out(), counts.tolist()))
    >>> named["count of 'H'"], named["1-step walk from 'O' to 'H'"]
    (2.0, 1.0)
    """

    _without_features = "use_features=False"

    def __init__(
        self,
        *,
        wl_iterations: int = 3,
        n_steps: int = 6,
        use_features: bool = True,
        min_df: float = 1,
        node_label: Hashable = "label",
        edge_label: Hashable = "label",
        weight: Hashable = "weight",
        node_features: Any = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.wl_iterations, self.n_steps, self.min_df = wl_iterations, n_steps, min_df
        self.use_features, self.node_features = use_features, node_features
        self.node_label, self.edge_label, self.weight = node_label, edge_label, weight
        self.random_state, self.n_jobs, self.verbose = random_state, n_jobs, verbose

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the columns.

        Parameters
        ----------
        X : sequence of graphs
            As for :class:`WalkProfileKernel`.
        y : None
            Ignored.

        Returns
        -------
        self
        """
        self._fit(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sp.csr_array:
        """Fit, and return the counts. They equal ``fit(X).transform(X)``.

        Parameters
        ----------
        X : sequence of graphs
            As for `fit`.
        y : None
            Ignored.

        Returns
        -------
        csr_array of shape (n_graphs, n_columns)
        """
        views = self._fit(X, y)
        return join(views, self.vocabularies_, self.n_jobs)

    def transform(self, X: Any) -> sp.csr_array:
        """Return the counts.

        Parameters
        ----------
        X : sequence of graphs
            As for `fit`.

        Returns
        -------
        csr_array of shape (n_graphs, n_columns)
        """
        check_is_fitted(self)
        return join(self._count(self._read(X, fitting=False)), self.vocabularies_, self.n_jobs)

    def transform_nodes(self, graph: Any) -> sp.csr_array:
        """Split one graph's counts among its nodes. The rows sum to the graph's row.

        A count belongs to a subtree's root, a walk's first node or the node in a cell. Times a
        linear model's ``coef_``, the rows give each node's share of a prediction.

        Parameters
        ----------
        graph : graph
            One graph, in any form that `fit` takes.

        Returns
        -------
        csr_array of shape (n_nodes, n_columns)
        """
        check_is_fitted(self)
        views = self._count(self._read([graph], fitting=False), by_node=True)
        return join(views, self.vocabularies_, self.n_jobs)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return a distinct name for each column, made of the graphs' own labels.

        Parameters
        ----------
        input_features : None
            Ignored.

        Returns
        -------
        ndarray of str, shape (n_columns,)
        """
        check_is_fitted(self)
        labels = dict(zip(self.label_keys_.tolist(), self.labels_, strict=True))
        return object_array(name_terms(self.views_, self.terms_, labels))

    def _uses_features(self) -> bool:
        return bool(self.use_features)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_flag(self.use_features, "use_features")
        if isinstance(self.min_df, Integral):
            check_count(self.min_df, "min_df")
        else:
            check_number(self.min_df, "min_df", 0, 1)

    def _fit(self, X: Any, y: Any) -> list[list[Counts]]:
        with fresh_fit(self):
            graphs = self._begin(X, y)
            fewest = self.min_df if isinstance(self.min_df, Integral) else self.min_df * len(graphs)
            views, kept_terms = self._fit_views(graphs, with_terms=True), []
            for view, parts in enumerate(views):
                terms, frequencies = terms_and_frequencies(
                    parts, self.vocabularies_[view], self.n_jobs
                )
                kept = frequencies >= fewest
                self.vocabularies_[view] = self.vocabularies_[view][kept]
                kept_terms.append(terms[kept])
            self.terms_ = np.concatenate(kept_terms)
            if not len(self.terms_):
                raise ValueError(
                    f"min_df={self.min_df} leaves no column, with {len(graphs)} graphs; lower it."
                )
            self.views_ = object_array(VIEWS[: len(views)]).repeat(list(map(len, kept_terms)))
            self.label_keys_, self.labels_ = labels_by_key(graphs)
        return views
