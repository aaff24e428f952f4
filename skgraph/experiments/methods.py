"""The named methods of the kernel experiments: their estimators, budgets and timed runs."""

import math
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from tqdm import tqdm

from skgraph._typing import Array, Record
from skgraph.graph import Graph
from skgraph.kernels import (
    EXPONENTIAL_SOLVERS,
    GVoysKernel,
    MCRWKernel,
    RandomWalkKernel,
    WalkProfileKernel,
)

SOLVERS = ("direct", "series", "cg", "gmres", "fixed_point", "sylvester")
ESTIMATORS = ("gvoys", "mc", "gvoys_expected", "mc_pooled")
METHODS = SOLVERS + ESTIMATORS
# Another kernel than the one that those compute, so it has no error and none of their settings.
PROFILE = "walk_profile"
# From this many nodes on, no product graph is formed and CG is the reference.
LARGE_GRAPH = 128


@dataclass(frozen=True)
class Settings:
    """The command line's kernel options, under their own names."""

    methods: Sequence[str]
    kind: str
    lmbd: float
    lambda_mode: str
    u_w_distribution: str
    labeled: bool
    node_labels: bool
    degree_labels: bool
    wl_iterations: int
    seed: int
    solver_tol: float
    max_iter: int
    direct_max_nodes: int
    sylvester_max_nodes: int
    fail_fast: bool
    n_samples_mc: int
    n_length_samples: int | None
    n_label_samples_per_length: int
    n_walk_reps: int
    q_sampling_kind: str
    mc_diagonal: str
    n_samples_gvoys: int
    p_halt: float
    anchor_fraction: float
    block_size: int
    n_jobs: int | None
    progress: bool = False

    @property
    def any_labels(self) -> bool:
        return bool(self.labeled or self.node_labels or self.degree_labels or self.wl_iterations)

    def fitted_to(self, graphs: Sequence[Graph]) -> "Settings":
        """These settings with the λ that `lambda_mode` gives, and only labels that exist."""
        settings = replace(
            self,
            labeled=self.labeled and any(g.edge_labels is not None for g in graphs),
            node_labels=self.node_labels and any(g.node_labels is not None for g in graphs),
        )
        if self.lambda_mode == "fixed":
            return settings
        degree = max(np.diff(graph.adjacency.indptr).max(initial=2) for graph in graphs)
        return replace(settings, lmbd=1 / int(degree) ** 2)


def budget_of(method: str, settings: Settings) -> Record:
    """The parameters that set how much work a method does."""
    if method == PROFILE:
        return {}
    if method in SOLVERS:
        return {"tol": settings.solver_tol, "max_iter": settings.max_iter}
    if method.startswith("gvoys"):
        anchors = settings.anchor_fraction if method == "gvoys" else 1.0
        return {"n_components": settings.n_samples_gvoys, "anchor_fraction": anchors}
    if method == "mc_pooled" or not settings.any_labels:
        return {"n_walks": settings.n_samples_mc}
    n_words = settings.n_label_samples_per_length
    if settings.n_length_samples is None and settings.n_samples_mc % n_words:
        raise ValueError(
            f"The MC budget of {settings.n_samples_mc} is not a multiple of "
            f"--n-label-samples-per-length {n_words}. Change either, or give --n-length-samples."
        )
    return {
        "n_walks": settings.n_length_samples or settings.n_samples_mc // n_words,
        "n_label_samples": n_words,
        "n_walk_reps": settings.n_walk_reps,
        "label_proposal": settings.q_sampling_kind,
    }


def make_kernel(method: str, settings: Settings) -> Any:
    """The method's estimator of the raw Gram. One seed gives all methods the same boundaries."""
    if method == PROFILE:
        return WalkProfileKernel(random_state=settings.seed, n_jobs=settings.n_jobs)
    parameters: Record = budget_of(method, settings) | {
        "kind": settings.kind,
        "decay": settings.lmbd,
        "boundary": settings.u_w_distribution,
        "edge_label": "label" if settings.labeled else None,
        "node_label": "label" if settings.node_labels else None,
        "degree_label": bool(settings.degree_labels),
        "wl_iterations": settings.wl_iterations,
        "normalize": False,
        "random_state": settings.seed,
        "n_jobs": settings.n_jobs,
    }
    if method == "series":
        # Its tolerance here is absolute, and no kernel value exceeds Σ μ_k.
        decay = settings.lmbd
        parameters["tol"] *= math.exp(-decay) if settings.kind == "exp" else 1 - decay
    if method in SOLVERS:
        return RandomWalkKernel(solver=method, **parameters)
    if method.startswith("mc"):
        sampling = "shared" if method == "mc" else "pooled"
        return MCRWKernel(sampling=sampling, diagonal=settings.mc_diagonal, **parameters)
    walks = "sampled" if method == "gvoys" else "expected"
    return GVoysKernel(
        walks=walks, p_halt=settings.p_halt, block_size=settings.block_size, **parameters
    )


def reason_to_skip(method: str, settings: Settings, largest: int) -> str | None:
    if settings.kind == "exp" and method in SOLVERS and method not in EXPONENTIAL_SOLVERS:
        return "needs --kind geom"
    if method == "sylvester" and settings.any_labels:
        return "cannot read labels"
    limits = {
        "direct": min(settings.direct_max_nodes, LARGE_GRAPH),
        "sylvester": settings.sylvester_max_nodes,
    }
    if largest >= limits.get(method, math.inf):
        return f"needs fewer than {limits[method]} nodes"
    return None


def _fit_gram(kernel: Any, graphs: Sequence[Graph]) -> Array:
    with warnings.catch_warnings():
        # The experiments report each estimator's true error, at a budget chosen to show it.
        warnings.filterwarnings("ignore", "The Gram matrix's sampling noise")
        return kernel.fit_transform(graphs)


def warm_up(settings: Settings, methods: Sequence[str]) -> None:
    """Raise for bad settings, and compile the methods, so that no timing includes that."""
    graphs = [
        Graph.from_edges([("a", "b"), ("b", "c")], edge_labels=[0, last]) for last in range(2)
    ]
    for kernel in [make_kernel(m, settings) for m in methods if not reason_to_skip(m, settings, 3)]:
        with suppress(RuntimeError):  # The real run records a solver that does not converge.
            _fit_gram(kernel.set_params(n_jobs=None), graphs)


def run_methods(
    graphs: Sequence[Graph],
    settings: Settings,
    score: Callable[[Array], Record] = lambda gram: {},
    skip: Callable[[str, Settings, int], str | None] = reason_to_skip,
) -> tuple[dict[str, Record], dict[str, Array]]:
    """Each method's record, with what `score` makes of its raw Gram, and those Grams."""
    largest = max(graph.n_nodes for graph in graphs)
    # One fixed order, so that not even a stop at the first failure depends on the user's.
    methods = [method for method in (*METHODS, PROFILE) if method in settings.methods]
    reasons = {method: skip(method, settings, largest) for method in methods}
    warm_up(settings, [method for method in methods if not reasons[method]])
    records: dict[str, Record] = {}
    grams: dict[str, Array] = {}
    stopped = None
    for method in (bar := tqdm(methods, unit="method", leave=False, disable=not settings.progress)):
        bar.set_description(method)
        if reason := reasons[method] or stopped:
            records[method] = {"status": "skipped", "reason": reason}
            continue
        kernel = make_kernel(method, settings)
        # A second bar would add to times of milliseconds.
        kernel.set_params(verbose=settings.progress and len(graphs) > 20)
        record = records[method] = {"status": "ok", "budget": budget_of(method, settings)}
        try:
            start = time.perf_counter()
            grams[method] = _fit_gram(kernel, graphs)
            record["seconds"] = time.perf_counter() - start
            record |= score(grams[method])
        except (ArithmeticError, MemoryError, RuntimeError, ValueError) as error:
            record |= {"status": "failed", "reason": str(error) or type(error).__name__}
            stopped = f"--fail-fast, after {method} failed" if settings.fail_fast else None
    return records, grams
