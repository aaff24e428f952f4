"""Ridge regression, its strength chosen by leave-one-out error.

Rows of H and Y arrive multiplied by the square roots of their sample weights. For a free
intercept they arrive centred too, with `intercept`, the unit vector along those roots.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from skgraph._typing import Array
from skgraph.nodes._common import NumpyDevice

AUTO_ALPHAS = np.logspace(-4, 5, 19)
# A Gram matrix hides a λ below about this many rounding errors of its largest eigenvalue.
RESOLUTION = 2

# Each call yields all rows of H, in blocks.
Blocks = Callable[[], Iterator[tuple[slice, Any]]]


class RidgeTask(NamedTuple):
    Y: Array
    alphas: Array
    scored: Array  # the mask of the rows whose errors choose λ
    intercept: Array | None = None


class Solution(NamedTuple):
    coef: Array  # of shape (n_hidden, n_targets)
    alpha: float
    residuals: Array | None = None  # of each row when it is left out; only with an intercept


def _decompose(xp: Any, gram: Any) -> tuple[Any, Any]:
    values, vectors = xp.linalg.eigh(gram)
    return values.clip(min=0), vectors


def _solve(device: NumpyDevice, gram: Any, right: Any, alpha: float) -> Any:
    factor = device.cholesky(gram, alpha)
    if factor is not None:
        return device.cholesky_solve(factor, right)
    # alpha is below the rounding error of the Gram matrix.
    values, vectors = _decompose(device.xp, gram)
    return vectors @ (vectors.T @ right / (values + alpha)[:, None])


def solve_dual(device: NumpyDevice, H: Any, task: RidgeTask) -> Solution:
    """β = Hᵀ (H Hᵀ + λI)⁻¹ Y, for the λ with the least error."""
    H, Y, alphas = device.put(H, np.float64), device.put(task.Y), task.alphas
    gram = H @ H.T
    if len(alphas) == 1:
        return Solution(device.fetch(H.T @ _solve(device, gram, Y, alphas[0])), alphas[0])
    if task.intercept is not None:
        # This makes the intercept the last eigenvector, which then goes unpenalised.
        unit = device.put(task.intercept)
        gram += (2 * gram.trace() + 1) * unit[:, None] * unit
    values, vectors = _decompose(device.xp, gram)
    inverses = 1 / (values + device.put(alphas)[:, None])
    if task.intercept is not None:
        inverses[:, -1] = 0
    duals = vectors @ (inverses[:, :, None] * (vectors.T @ Y))
    # Leaving row i out gives the residual dual_i / (H Hᵀ + λI)⁻¹_ii.
    residuals = device.fetch(duals / (inverses @ (vectors**2).T)[:, :, None])
    best = int((residuals[:, task.scored] ** 2).sum(axis=(1, 2)).argmin())
    return Solution(device.fetch(H.T @ duals[best]), alphas[best], residuals[best])


def normal_equations(device: NumpyDevice, blocks: Blocks, Y: Array, dtype: Any) -> tuple[Any, Any]:
    """HᵀH and HᵀY. Each block is multiplied in `dtype`, and their sum is kept in float64."""
    gram: Any = 0
    right: Any = 0
    for rows, H in blocks():
        H = device.put(H, dtype)
        gram += device.put(H.T @ H, np.float64)
        right += device.put(H.T @ device.put(Y[rows], dtype), np.float64)
    return gram, right


def solve_primal(
    device: NumpyDevice, blocks: Blocks, task: RidgeTask, dtype: Any = np.float64
) -> Solution:
    """β = (HᵀH + λI)⁻¹ HᵀY, for the λ with the least error."""
    Y, alphas, scored, intercept = task
    gram, right = normal_equations(device, blocks, Y, dtype)
    if len(alphas) == 1:
        return Solution(device.fetch(_solve(device, gram, right, alphas[0])), alphas[0])
    values, vectors = _decompose(device.xp, gram)
    if dtype == np.float32:
        smallest = RESOLUTION * np.finfo(dtype).eps * float(values[-1])
        alphas = alphas[alphas >= min(smallest, alphas.max())]
    inverses = 1 / (values[:, None] + device.put(alphas))
    solutions = inverses[:, :, None] * (vectors.T @ right)[:, None]

    errors, slack = np.zeros(len(alphas)), np.empty((len(Y), len(alphas)))
    basis, weights = device.put(vectors, dtype), device.put(inverses, dtype)
    all_solutions = device.put(solutions.reshape(len(values), -1), dtype)
    for rows, H in blocks():
        rotated = device.put(H, dtype) @ basis
        fitted = device.fetch(rotated @ all_solutions).reshape(len(H), len(alphas), -1)
        rotated *= rotated
        leverages = device.fetch(rotated @ weights).astype(np.float64)
        if intercept is not None:
            leverages += intercept[rows, None] ** 2
        # Leaving row i out divides its residual by 1 minus its leverage.
        slack[rows] = np.maximum(1 - leverages, 1e-12)
        squared = ((Y[rows, None] - fitted) ** 2).sum(axis=2) / slack[rows] ** 2
        errors += squared[scored[rows]].sum(axis=0)
    best = int(errors.argmin())
    coef = vectors @ solutions[:, best]
    if intercept is None:
        return Solution(device.fetch(coef), alphas[best])
    fitted = np.concatenate([device.fetch(H @ device.put(coef, dtype)) for _, H in blocks()])
    return Solution(device.fetch(coef), alphas[best], (Y - fitted) / slack[:, [best]])
