"""The Monte Carlo random-walk kernel."""

import warnings
from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._checks import check_choice, check_count
from skgraph._typing import Array, Seed
from skgraph.graph import Graph
from skgraph.kernels._common import (
    Preprocessing,
    check_mean_length,
    column_errors,
    distinct,
    replica_errors,
    to_matrix,
)
from skgraph.kernels._mcrw._pooled_sampler import plan_depths, sample_pooled
from skgraph.kernels._mcrw._shared_sampler import (
    PROPOSALS,
    Alphabet,
    column_names,
    draw_words,
    label_norms,
    propose,
    sample_shared,
)
from skgraph.kernels._mcrw._words import WordTable, join_tables
from skgraph.kernels._sampled import Embedding, SampledKernel
from skgraph.kernels._walk_kernel import Diagonal, document_shared

_SHARED_ONLY = {"label_proposal": "uniform", "n_label_samples": 1, "n_walk_reps": 1}


@document_shared
class MCRWKernel(SampledKernel):
    r"""Monte Carlo estimate of the random-walk kernel.

    A walk reads a word of node and edge labels. With :math:`h_G` the total weight
    :math:`v_\mathrm{first} \prod P_{xy} \, w_\mathrm{last}` of the walks that read it,

    .. math:: K(G, H) = \sum_k \mu_k \sum_{\text{words of } k \text{ steps}} h_G \, h_H.

    Each graph runs two independent sets of walks, its replicas, whose mean is its feature
    vector. Reading a graph takes linear time, and each walk takes
    :math:`\lambda / (1 - \lambda)` steps on average, whatever the graph's size.
    Directed graphs work. See :doc:`/guide/kernels`.

    Parameters
    ----------
    n_walks : int, default=500
        The walks in each replica, or the shared lengths. Four times as many halve the raw error
        between different graphs. Under "shared", only `n_walk_reps` lowers the diagonal's bias.
    sampling : {"pooled", "shared"}, default="pooled"
        "pooled" credits every prefix of a free walk to the word that it read. "shared" is the
        published estimator, in which all graphs follow the same words, drawn from the fitted
        labels. It suits few labels.
    diagonal : {"biased", "unbiased"}, default="biased"
        "biased" is positive semidefinite. "unbiased" compares graphs of equal content by the
        replicas' cross product, and the Gram may then be indefinite.
    label_proposal : {"uniform", "random", "norm_fro", "norm_l1"}, default="uniform"
        For "shared": draw labels equally, with random chances, or in proportion to the
        Frobenius or L1 norms of their parts of :math:`P`.
    n_label_samples : int, default=1
        For "shared": the words for each length.
    n_walk_reps : int, default=1
        For "shared": the walks for each word in each replica.
    {parameters}

    Attributes
    ----------
    features_ : csr_array of shape (n_fitted, n_words)
        The fitted graphs' features, before normalisation.
    words_ : ndarray of shape (n_words,)
        A hash of each column's word. Under "shared" that holds only for words of no steps: any
        other column is one draw, and this is a hash of its number.
    noise_, spread_ : float
        The standard error of an entry and the standard deviation of the entries, among up to
        32 fitted graphs. `fit` warns if the first exceeds a third of the second. The first leaves
        out the draw of the walks' lengths, which all graphs share.
    canonical_order_ : bool
        True, since draws ignore the numbering of nodes. The first release's pickles lack it.
    diagonal_bias_ : ndarray of shape (n_fitted,)
        The biased minus the unbiased raw diagonal.
    start_labels_, start_proposal_, step_labels_, step_proposal_ : ndarray
        For "shared": hashes of the fitted labels, and the chance of drawing each.
    {attributes}

    See Also
    --------
    WalkProfileKernel : More accurate untuned, and reads node features.
    RandomWalkKernel : The exact value of this kernel.
    KernelFeatures : The feature vectors, for linear models.

    References
    ----------
    MCRWK, the research code at github.com/arslan-yam/random_walk_kernels_computations.

    Gärtner, Flach and Wrobel, "On Graph Kernels: Hardness Results and Efficient Alternatives",
    COLT 2003.

    Examples
    --------
    >>> import networkx as nx
    >>> from skgraph import MCRWKernel
    >>> graphs = [nx.cycle_graph(6), nx.cycle_graph(9), nx.star_graph(5)]
    >>> MCRWKernel(random_state=0).fit_transform(graphs).round(2)
    array([[1., 1., 0.],
           [1., 1., 0.],
           [0., 0., 1.]])
    """

    def __init__(
        self,
        n_walks: int = 500,
        *,
        sampling: str = "pooled",
        diagonal: str = "biased",
        label_proposal: str = "uniform",
        n_label_samples: int = 1,
        n_walk_reps: int = 1,
        kind: str = "geom",
        decay: float = 0.5,
        node_label: Hashable = "label",
        edge_label: Hashable = "label",
        weight: Hashable = "weight",
        wl_iterations: int = 0,
        degree_label: bool = True,
        boundary: Any = "uniform",
        normalize: bool = True,
        random_state: Seed = None,
        n_jobs: int | None = None,
        verbose: int = 0,
    ) -> None:
        self.kind, self.decay, self.boundary, self.normalize = kind, decay, boundary, normalize
        self.node_label, self.edge_label, self.weight = node_label, edge_label, weight
        self.wl_iterations, self.degree_label = wl_iterations, degree_label
        self.random_state, self.n_jobs, self.verbose = random_state, n_jobs, verbose
        self.n_walks, self.sampling, self.diagonal = n_walks, sampling, diagonal
        self.label_proposal = label_proposal
        self.n_label_samples, self.n_walk_reps = n_label_samples, n_walk_reps

    def _check_parameters(self) -> None:
        super()._check_parameters()
        for name in ("n_walks", "n_label_samples", "n_walk_reps"):
            check_count(getattr(self, name), name)
        check_choice(self.sampling, "sampling", ["pooled", "shared"])
        check_choice(self.diagonal, "diagonal", ["biased", "unbiased"])
        check_choice(self.label_proposal, "label_proposal", PROPOSALS)
        for name, default in _SHARED_ONLY.items():
            if self.sampling == "pooled" and getattr(self, name) != default:
                raise ValueError(
                    f"{name} applies only to sampling='shared'; pass that, or drop it."
                )
        if self.kind == "geom":
            check_mean_length(self.decay / (1 - self.decay), f"decay={self.decay}", "Lower decay")

    def _embed(self, graphs: list[Graph], preprocessing: Preprocessing, fitting: bool) -> Embedding:
        if fitting:
            self.canonical_order_ = True
        if self.sampling == "pooled":
            tables = self._sample_pooled(graphs, preprocessing)
        else:
            if fitting:
                self._learn_proposal(graphs, preprocessing)
            tables = self._sample_shared(graphs, preprocessing)
        table = join_tables(tables, self.n_jobs)
        del tables  # On many graphs they are as large as the result.
        if fitting:
            self.words_ = distinct(table.words, self.n_jobs)
        features = to_matrix(table.counts, table.words, table.values, self.words_, self.n_jobs)
        return Embedding(
            features, table.squared_norms, table.keys, table.cross_products, table.deviations
        )

    def _errors(self, embedding: Embedding, rows: Array) -> tuple[Array, Array]:
        features, deviations = embedding.features, embedding.deviations
        assert isinstance(features, sp.csr_array)
        assert deviations is not None
        if self.sampling == "shared":
            # Both replicas follow the same words, whose choice is most of the noise.
            names = column_names(self.n_walks * self.n_label_samples)
            return column_errors(features[rows], np.isin(self.words_, names, kind="sort"))
        own = [deviations[features.indptr[row] : features.indptr[row + 1]] for row in rows]
        return replica_errors(features[rows], np.concatenate(own))

    def _noise_remedy(self) -> str:
        pooled = ", pass sampling='pooled'" if self.sampling == "shared" else ""
        return f"Raise n_walks, lower decay{pooled}"

    def _for_walks(self, preprocessing: Preprocessing, n_steps: int) -> Preprocessing:
        # A kernel of the first release must draw as it did for its stored features.
        is_canonical = getattr(self, "canonical_order_", False)
        return preprocessing._replace(canonical_steps=n_steps if is_canonical else None)

    def _diagonal(self, embedding: Embedding, fitting: bool) -> Diagonal:
        _, biased, keys, unbiased, _ = embedding
        assert unbiased is not None
        if fitting:
            with np.errstate(invalid="ignore"):  # The caller names a graph that overflows.
                self.diagonal_bias_ = (biased - unbiased).clip(min=0)
        return Diagonal(biased if self.diagonal == "biased" else unbiased, keys)

    def _sample_pooled(self, graphs: list[Graph], preprocessing: Preprocessing) -> list[WordTable]:
        schedule = plan_depths(self.n_walks, self.kind, float(self.decay), preprocessing.seed)
        read, n_steps = partial(sample_pooled, schedule), 2 * int(schedule.n_walks.sum())
        preprocessing = self._for_walks(preprocessing, len(schedule.n_walks))
        return self._workers().map_batches(read, graphs, preprocessing, size_per_graph=n_steps)

    def _learn_proposal(self, graphs: list[Graph], preprocessing: Preprocessing) -> None:
        measure = partial(label_norms, 2 if self.label_proposal == "norm_fro" else 1)
        norms = zip(*self._workers().map_batches(measure, graphs, preprocessing), strict=True)
        starts, steps = (propose(parts, self.label_proposal, preprocessing.seed) for parts in norms)
        self.start_labels_, self.start_proposal_ = starts
        self.step_labels_, self.step_proposal_ = steps

    def _sample_shared(self, graphs: list[Graph], preprocessing: Preprocessing) -> list[WordTable]:
        starts = Alphabet(self.start_labels_, self.start_proposal_)
        steps = Alphabet(self.step_labels_, self.step_proposal_)
        budget = self.n_walks, self.n_label_samples
        shared_words = draw_words(
            starts, steps, *budget, self.kind, float(self.decay), preprocessing.seed
        )
        read = partial(
            sample_shared, shared_words, int(self.n_walk_reps), (starts.labels, steps.labels)
        )
        longest = int(np.diff(shared_words.bounds).max(initial=0))
        preprocessing = self._for_walks(preprocessing, longest)
        results = self._workers().map_batches(
            read, graphs, preprocessing, size_per_graph=len(shared_words.names)
        )
        if with_unseen := [index for _, index in results if index is not None]:
            warnings.warn(
                f"Graph {with_unseen[0]} has labels unseen at fit. sampling='shared' never draws "
                "them, so such a graph's norm is too small; sampling='pooled' counts them.",
                stacklevel=2,
            )
        return [table for table, _ in results]
