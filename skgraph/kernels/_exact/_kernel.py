"""The exact random-walk kernel."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from skgraph._checks import check_choice, check_count, check_number
from skgraph._typing import Array, Seed
from skgraph.graph import Graph, graph_array
from skgraph.kernels._common import RANDOM_BOUNDARIES, Preprocessing, prepare
from skgraph.kernels._exact._gram_solver import MAX_STATES, GramSolver
from skgraph.kernels._exact._solvers import Series
from skgraph.kernels._walk_kernel import Diagonal, WalkKernel, document_shared

EXPONENTIAL_SOLVERS = ("auto", "series", "direct")


@document_shared
class RandomWalkKernel(WalkKernel):
    r"""The exact random-walk kernel, for small data sets and as a reference.

    With :math:`W` the product of the two graphs' transition matrices over the node pairs and
    edge pairs whose labels are equal,

    .. math:: K(G, H) = \sum_k \mu_k \, (v_G \otimes v_H)^\top W^k (w_G \otimes w_H).

    Without labels, each term costs one pass over each graph's edges. With labels, it costs
    one pass over the matching edge pairs of every pair of graphs. See :doc:`/guide/kernels`.

    Parameters
    ----------
    solver : str, default="auto"
        "auto" is "series", which is the fastest and always applies. "direct" forms :math:`W`.
        "cg", "gmres", "fixed_point" and "sylvester" need ``kind="geom"``; "cg" also needs
        undirected graphs, and "sylvester" unlabelled ones.
    transition : {"normalized", "adjacency"}, default="normalized"
        Step by :math:`D^{-1}A`, or by :math:`A` as the classical kernel does. The geometric
        `decay` must then be below :math:`1/\rho^2` for every graph's spectral radius.
    tol : float, default=1e-10
        The relative residual of "cg", "gmres" and "fixed_point", and the relative bound on
        what "series" leaves out. A solver that misses it raises a RuntimeError.
    max_iter : int, default=5000
        The most iterations, or terms of the series.
    {parameters}

    Attributes
    ----------
    graphs_ : ndarray of Graph, shape (n_fitted,)
        The fitted graphs.
    {attributes}

    See Also
    --------
    MCRWKernel, GVoysKernel : Estimate this kernel in far less time.

    References
    ----------
    Gärtner, Flach and Wrobel, "On Graph Kernels: Hardness Results and Efficient Alternatives",
    COLT 2003.

    Vishwanathan, Schraudolph, Kondor and Borgwardt, "Graph Kernels", JMLR 11, 2010.

    Examples
    --------
    >>> import networkx as nx
    >>> from skgraph import RandomWalkKernel
    >>> round(RandomWalkKernel().pair(nx.cycle_graph(6), nx.cycle_graph(9)), 6)
    1.0
    """

    def __init__(
        self,
        *,
        solver: str = "auto",
        transition: str = "normalized",
        tol: float = 1e-10,
        max_iter: int = 5000,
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
        self.solver, self.transition, self.tol, self.max_iter = solver, transition, tol, max_iter

    def _check_parameters(self) -> None:
        check_choice(self.transition, "transition", ["normalized", "adjacency"])
        super()._check_parameters()
        check_choice(self.solver, "solver", ["auto", *MAX_STATES])
        check_number(self.tol, "tol", 0, 1, "()")
        check_count(self.max_iter, "max_iter")
        if self.kind == "exp" and self.solver not in EXPONENTIAL_SOLVERS:
            raise ValueError(f"solver={self.solver!r} needs kind='geom'; use solver='auto'.")

    def _is_stochastic(self) -> bool:
        return self.transition == "normalized"

    def _gram_solver(self, graphs: list[Graph], preprocessing: Preprocessing) -> GramSolver:
        series = Series(float(self.decay), self.kind == "exp", float(self.tol), int(self.max_iter))
        solver = "series" if self.solver == "auto" else self.solver
        if preprocessing.boundary not in RANDOM_BOUNDARIES:
            # Keys order each pair and so its rounding, which an unused seed must not change.
            preprocessing = preprocessing._replace(seed=0)
        return GramSolver(
            prepare(graphs, preprocessing), solver, self._is_stochastic(), series, self._workers()
        )

    # check_diagonal names a graph that overflows, so numpy need not warn of it.
    @np.errstate(over="ignore", invalid="ignore")
    def _learn(self, graphs: list[Graph], preprocessing: Preprocessing) -> Diagonal:
        solver = self._gram_solver(graphs, preprocessing)
        self.graphs_ = graph_array(graphs)
        return Diagonal(solver.diagonal(len(graphs)), solver.keys)

    def _compare_fitted(self, preprocessing: Preprocessing) -> Array:
        return self._gram_solver(list(self.graphs_), preprocessing).gram()

    @np.errstate(over="ignore", invalid="ignore")
    def _compare(self, graphs: list[Graph], preprocessing: Preprocessing) -> tuple[Array, Diagonal]:
        solver, count = self._gram_solver([*graphs, *self.graphs_], preprocessing), len(graphs)
        diagonal = Diagonal(solver.diagonal(count), solver.keys[:count])
        return solver.gram(count), diagonal
