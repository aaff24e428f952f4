"""The walk profile kernel."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from skgraph._checks import check_number
from skgraph._compiled import compiled
from skgraph._typing import Array, Seed
from skgraph.graph import Graph
from skgraph.kernels._base import GraphKernel
from skgraph.kernels._common import sums_of_minima
from skgraph.kernels._profile._base import WalkProfile
from skgraph.kernels._profile._counts import Counts, join


def round_for_exact_sums(parts: list[Counts]) -> Array:
    """Round each row, in place, to the last bit of its total; and return the totals.

    Any sum of minima with such a row is then exact in any order, so K(G, G) is exactly 1.
    """
    totals = []
    for matrix, *_ in parts:
        totals.append(np.empty(matrix.shape[0]))
        _round_rows(matrix.indptr, matrix.data, totals[-1])
    return np.concatenate(totals)


@compiled
def _round_rows(indptr: Array, values: Array, totals: Array) -> None:
    for row in range(len(totals)):
        entries = values[indptr[row] : indptr[row + 1]]
        # Adding this pushes the finer bits out. The margin keeps a whole total off the brink.
        shift = 2.0 ** np.ceil(np.log2(entries.sum() + 0.5))
        for entry in range(len(entries)):
            entries[entry] = (entries[entry] + shift) - shift
        totals[row] = entries.sum()


@compiled
def _to_min_max(minima: Array, row_totals: Array, column_totals: Array, weight: float) -> None:
    """`weight` Σ min / Σ max, in place. Σ max is the two totals less Σ min."""
    for row in range(len(minima)):
        total = row_totals[row]
        for column in range(minima.shape[1]):
            shared = minima[row, column]
            minima[row, column] = weight * (shared / (total + column_totals[column] - shared))


class WalkProfileKernel(WalkProfile, GraphKernel):
    r"""A graph kernel that needs no tuning, and reads node features. Start with this one.

    A graph has up to three views, each a vector of counts: of its Weisfeiler-Lehman
    **subtrees**, of the **walks** between each two labels, and of its nodes in random cells of
    their **features**. Each view is compared by

    .. math:: \operatorname{MinMax}(a, b) = \sum \min(a, b) \Big/ \sum \max(a, b),

    and the kernel is a weighted mean of those. It is positive semidefinite and lies in [0, 1].
    No walk is sampled, and directed graphs work. See :doc:`/guide/kernels`.

    Parameters
    ----------
    wl_iterations : int, default=3
        The depth of the deepest subtrees.
    n_steps : int, default=6
        The length of the longest walks.
    feature_weight : float, default=0.5
        The share of the feature view, if the graphs have node features; 0 ignores them. The
        other two views share the rest equally.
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
    counts_ : list of csr_array of shape (n_fitted, n_terms)
        The fitted graphs' counts in each view.
    totals_ : ndarray of shape (n_views, n_fitted)
        The sums of their rows.
    vocabularies_ : list of ndarray
        For each view, a hash of what each column counts.
    node_feature_names_ : ndarray of shape (n_node_features,)
        The names of the features in use, with None for an unnamed one.
    partitions_ : tuple of ndarray, or None
        The features' mean and scale, and the centres of their cells.
    known_labels_ : dict of ndarray
        Hashes of the fitted node and edge labels. New graphs that share none get a warning.
    seed_ : int
        The seed drawn at `fit`.

    See Also
    --------
    WalkProfileVectorizer : The counts themselves, for forests and linear models.
    MCRWKernel : Compares whole label sequences along sampled walks.

    References
    ----------
    Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt, "Weisfeiler-Lehman Graph
    Kernels", JMLR 12, 2011.

    Ralaivola, Swamidass, Saigo and Baldi, "Graph kernels for chemical informatics", Neural
    Networks 18, 2005.

    Xu, Ting and Jiang, "Isolation Graph Kernel", AAAI 2021.

    Examples
    --------
    >>> import networkx as nx
    >>> from skgraph import WalkProfileKernel
    >>> graphs = [nx.cycle_graph(6), nx.cycle_graph(9), nx.star_graph(5)]
    >>> WalkProfileKernel().fit_transform(graphs).round(2)
    array([[1.  , 0.67, 0.22],
           [0.67, 1.  , 0.17],
           [0.22, 0.17, 1.  ]])
    """

    _without_features = "feature_weight=0"

    def __init__(
        self,
        *,
        wl_iterations: int = 3,
        n_steps: int = 6,
        feature_weight: float = 0.5,
        node_label: Hashable = "label",
        edge_label: Hashable = "label",
        weight: Hashable = "weight",
        node_features: Any = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.wl_iterations, self.n_steps = wl_iterations, n_steps
        self.feature_weight, self.node_features = feature_weight, node_features
        self.node_label, self.edge_label, self.weight = node_label, edge_label, weight
        self.random_state, self.n_jobs, self.verbose = random_state, n_jobs, verbose

    @property
    def _n_features_out(self) -> int:
        return self.totals_.shape[1]

    def _uses_features(self) -> bool:
        return self.feature_weight > 0

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_number(self.feature_weight, "feature_weight", 0, 1)

    def _fit(self, graphs: list[Graph]) -> None:
        self.counts_, self.totals_ = self._join(self._fit_views(graphs))

    def _fit_gram(self, graphs: list[Graph]) -> Array:
        self._fit(graphs)
        return self._compare(self.counts_, self.totals_)

    def _transform(self, graphs: list[Graph]) -> Array:
        return self._compare(*self._join(self._count(graphs)))

    def _join(self, views: list[list[Counts]]) -> tuple[list[Any], Array]:
        # The totals come first, since they include what no fitted graph has.
        totals = np.array([round_for_exact_sums(parts) for parts in views])
        pairs = zip(views, self.vocabularies_, strict=True)
        return [join([parts], [vocabulary], self.n_jobs) for parts, vocabulary in pairs], totals

    def _compare(self, counts: list[Any], totals: Array) -> Array:
        share = float(self.feature_weight) if len(counts) == 3 else 0.0
        weights = (1 - share) / 2, (1 - share) / 2, share

        def weighted(view: int) -> Array:
            gram = sums_of_minima(counts[view], self.counts_[view], self.n_jobs)
            _to_min_max(gram, totals[view], self.totals_[view], weights[view])
            return gram

        gram = weighted(0)
        for view in range(1, len(counts)):
            gram += weighted(view)
        return gram
