"""Solvers for one pair of graphs at a time. Each returns NaN if its residual is too large."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, cg, expm_multiply, gmres, spsolve

from skgraph._compiled import interruptible
from skgraph._typing import Array
from skgraph.kernels._common import Batch
from skgraph.kernels._exact._product import LabelIndex, SortedArcs, match, step

GMRES_RESTART = 30
# `tol` does not control the two solvers that factorise, so they answer to this.
FACTORED_TOL = 1e-8


class Series(NamedTuple):
    decay: float
    factorial: bool
    tol: float
    max_iter: int


def _checked(v: Array, x: Array, residual: Array, w: Array, tol: float) -> float:
    return float(np.vdot(v, x)) if np.linalg.norm(residual) <= tol * np.linalg.norm(w) else np.nan


def product_matrix(arcs: SortedArcs, blocks: Array, size: int) -> sp.csc_array:
    parts = [(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))]
    for block in blocks.tolist():
        g_start, g_stop, h_start, h_stop, row, row_width, column, column_width, _ = block
        g, h = slice(g_start, g_stop), slice(h_start, h_stop)
        rows = row + np.add.outer(arcs.sources[g] * row_width, arcs.sources[h])
        columns = column + np.add.outer(arcs.targets[g] * column_width, arcs.targets[h])
        parts.append(
            (rows.ravel(), columns.ravel(), np.outer(arcs.weights[g], arcs.weights[h]).ravel())
        )
    rows, columns, weights = map(np.concatenate, zip(*parts, strict=True))
    return sp.csc_array((weights, (rows.astype(np.int32), columns.astype(np.int32))), (size, size))


def _direct(arcs: SortedArcs, blocks: Array, v: Array, w: Array, series: Series) -> float:
    matrix = series.decay * product_matrix(arcs, blocks, len(v))
    if series.factorial:
        value = v @ expm_multiply(matrix, w)
        return float(value) if np.isfinite(value) else np.inf
    x = spsolve(sp.eye_array(len(v), format="csc") - matrix, w, permc_spec="MMD_AT_PLUS_A")
    return _checked(v, x, w + matrix @ x - x, w, FACTORED_TOL)


def _fixed_point(system: Callable[[Array], Array], w: Array, series: Series) -> Array:
    x, bound = w.copy(), series.tol * np.linalg.norm(w)
    for _ in range(series.max_iter):
        residual = w - system(x)
        if np.linalg.norm(residual) <= bound:
            break
        x += residual
    return x


def _iterate(
    solver: str, arcs: SortedArcs, blocks: Array, v: Array, w: Array, series: Series
) -> float:
    def system(x: Array) -> Array:
        x = np.ascontiguousarray(x.ravel())
        out = x.copy()
        step(arcs, blocks, -series.decay, x, out)
        return out

    operator = LinearOperator((len(w), len(w)), system, dtype=np.float64)
    # The residual that they track drifts from the true one, so they aim lower.
    aim = series.tol / 2
    if solver == "cg":
        x, _ = cg(operator, w, rtol=aim, maxiter=series.max_iter)
    elif solver == "gmres":
        restart = min(GMRES_RESTART, series.max_iter)
        x, _ = gmres(operator, w, rtol=aim, restart=restart, maxiter=series.max_iter // restart)
    else:
        x = _fixed_point(system, w, series)
    return _checked(v, x, w - system(x), w, series.tol)


def solve_products(solver: str, label_index: LabelIndex, series: Series, pairs: Array) -> Array:
    """vᵀ (I - λW)⁻¹ w or vᵀ exp(λW) w, for the product graph W of each pair."""
    values = np.zeros(len(pairs))
    for index, (g, h) in enumerate(pairs.tolist()):
        blocks, v, w = interruptible(match)(label_index.nodes, label_index.groups, g, h)
        if w.any() and solver == "direct":
            values[index] = _direct(label_index.arcs, blocks, v, w, series)
        elif w.any():
            values[index] = _iterate(solver, label_index.arcs, blocks, v, w, series)
    return values


def solve_stein(
    left: tuple[Array, Array], right: tuple[Array, Array], C: Array, decay: float
) -> Array:
    """X = C + λ P X Qᵀ, from the complex Schur forms (T, U) of P and (R, V) of Q."""
    (T, U), (R, V) = left, right
    Y, identity = np.asfortranarray(U.conj().T @ C @ V.conj()), np.eye(len(T))
    for column in reversed(range(len(R))):
        known = Y[:, column] + decay * (T @ (Y[:, column + 1 :] @ R[column, column + 1 :]))
        system = identity - decay * R[column, column] * T
        Y[:, column] = linalg.solve_triangular(system, known, check_finite=False)
    return (U @ Y @ V.T).real


def solve_sylvester(batch: Batch, decay: float, pairs: Array) -> Array:
    size = len(batch.labels)
    matrix = sp.csr_array(
        (batch.weights, batch.targets.astype(np.int64), batch.indptr), (size, size)
    )

    @cache
    def factored(graph: int) -> tuple[Array, Any, Array, Array]:
        nodes = slice(*batch.node_bounds[graph : graph + 2])
        dense = matrix[nodes, nodes].toarray()
        return dense, linalg.schur(dense, output="complex"), batch.v[nodes], batch.w[nodes]

    values = np.empty(len(pairs))
    for index, pair in enumerate(pairs.tolist()):
        (P, left, v_g, w_g), (Q, right, v_h, w_h) = map(factored, pair)
        C = np.outer(w_g, w_h)
        X = solve_stein(left, right, C, decay)
        values[index] = _checked(
            np.outer(v_g, v_h), X, C + decay * P @ X @ Q.T - X, C, FACTORED_TOL
        )
    return values
