"""The Graph Voyagers kernel."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np

from skgraph._checks import check_choice, check_count, check_number
from skgraph._typing import Array, Seed
from skgraph.graph import Graph
from skgraph.kernels._common import Preprocessing, check_mean_length, column_errors
from skgraph.kernels._gvoys._voyages import draw_shared, voyage_features
from skgraph.kernels._sampled import Embedding, SampledKernel
from skgraph.kernels._walk_kernel import document_shared

# The loads on this many nodes and arcs stay in the processor's cache.
BATCH_SIZE = 2**13


@document_shared
class GVoysKernel(SampledKernel):
    r"""Graph Voyagers: dense random features for the random-walk kernel.

    It estimates the kernel of :class:`MCRWKernel`, on undirected graphs. In each component,
    loads travel from :math:`v` and from :math:`w` for a random number of steps, and take
    random signs from the labels on their way. With their deposits :math:`l` and :math:`r`,

    .. math:: F_G = \sum_{\text{anchors } x} \pm\, l_x r_x, \qquad K = F F^\top / M.

    A graph costs about :math:`2M(1 - p)/p` passes over its edges, for :math:`M` components
    and the halting chance :math:`p`. See :doc:`/guide/kernels`.

    Parameters
    ----------
    n_components : int, default=500
        :math:`M`. Four times as many halve the error.
    walks : {"expected", "sampled"}, default="expected"
        "expected" pushes the whole load along every edge. "sampled" is the published
        estimator, with one walk from each node; its :math:`K(G, G)` is too large at any
        budget, so normalised entries shrink, and its draws follow the numbering of nodes.
    p_halt : float, default=0.2
        :math:`p`. Keep it below :math:`1 - \lambda`, or long walks are rare and noisy.
    anchor_fraction : float, default=1.0
        The share of nodes at which the sides meet. Below 1 it requires "sampled".
    block_size : int, default=64
        The components computed together. It changes memory, never the result.
    {parameters}

    Attributes
    ----------
    features_ : ndarray of shape (n_fitted, n_components)
        :math:`F / \sqrt{M}`.
    noise_, spread_ : float
        As for :class:`MCRWKernel`, but from the differences between components.
    {attributes}

    See Also
    --------
    MCRWKernel : The same kernel with less error, in sparse features.
    KernelFeatures : The feature vectors, for linear models.

    References
    ----------
    Choromanski, Reid, Sehanobish and Dubey, "Optimal Time Complexity Algorithms for Computing
    General Random Walk Graph Kernels on Sparse Graphs", arXiv:2410.10368, 2024.

    Examples
    --------
    >>> import networkx as nx
    >>> from skgraph import GVoysKernel
    >>> kernel = GVoysKernel(random_state=0).fit([nx.cycle_graph(6), nx.star_graph(5)])
    >>> int(kernel.transform([nx.cycle_graph(9)]).argmax())
    0
    """

    def __init__(
        self,
        n_components: int = 500,
        *,
        walks: str = "expected",
        p_halt: float = 0.2,
        anchor_fraction: float = 1.0,
        block_size: int = 64,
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
        self.n_components, self.walks, self.p_halt = n_components, walks, p_halt
        self.anchor_fraction, self.block_size = anchor_fraction, block_size

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count(self.n_components, "n_components")
        check_count(self.block_size, "block_size")
        check_choice(self.walks, "walks", ["expected", "sampled"])
        check_number(self.p_halt, "p_halt", 0, 1, "()")
        check_number(self.anchor_fraction, "anchor_fraction", 0, 1, "(]")
        if self.anchor_fraction < 1 and self.walks != "sampled":
            raise ValueError("anchor_fraction below 1 requires walks='sampled'.")
        check_mean_length(1 / self.p_halt - 1, f"p_halt={self.p_halt}", "Raise p_halt")
        if self.kind == "geom":
            check_mean_length(self.decay / (1 - self.decay), f"decay={self.decay}", "Lower decay")

    def _embed(self, graphs: list[Graph], preprocessing: Preprocessing, fitting: bool) -> Embedding:
        draws = draw_shared(
            self.n_components, self.p_halt, self.kind, self.decay, preprocessing.seed
        )
        settings = self.walks == "sampled", self.anchor_fraction, self.block_size
        embed = partial(voyage_features, draws, *settings)
        parts = self._workers().map_batches(embed, graphs, preprocessing, size=BATCH_SIZE)
        features, keys = map(np.concatenate, zip(*parts, strict=True))
        features = np.divide(features, np.sqrt(self.n_components), order="C")
        with np.errstate(over="ignore"):  # The caller names a graph that overflows.
            return Embedding(features, np.square(features).sum(axis=1), keys)

    def _errors(self, embedding: Embedding, rows: Array) -> tuple[Array, Array]:
        return column_errors(embedding.features[rows], np.ones(self.n_components, dtype=bool))

    def _noise_remedy(self) -> str:
        expected = ", pass walks='expected'" if self.walks == "sampled" else ""
        return f"Raise n_components, lower decay{expected}"
