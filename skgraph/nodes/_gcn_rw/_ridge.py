"""Ridge regression without an intercept, its strength chosen by leave-one-out error.

Rows of H and Y arrive multiplied by the square roots of their sample weights.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import linalg

from skgraph._typing import Array


def _decompose(gram: Array) -> tuple[Array, Array]:
    values, vectors = np.linalg.eigh(gram)
    return np.maximum(values, 0), vectors


def _solve(gram: Array, right: Array, alpha: float) -> Array:
    try:
        return linalg.cho_solve(linalg.cho_factor(gram + alpha * np.eye(len(gram))), right)
    except linalg.LinAlgError:  # alpha is below the rounding error of the Gram matrix
        values, vectors = _decompose(gram)
        return vectors @ (vectors.T @ right / (values + alpha)[:, None])


def solve_dual(H: Array, Y: Array, alphas: Array, scored: Array) -> tuple[Array, float]:
    """β = Hᵀ (H Hᵀ + λI)⁻¹ Y, and the λ with the least error on the `scored` rows."""
    gram = H @ H.T
    if len(alphas) == 1:
        return H.T @ _solve(gram, Y, alphas[0]), alphas[0]
    values, vectors = _decompose(gram)
    rotated = vectors.T @ Y
    inverses = 1 / (values + alphas[:, None])
    duals = vectors @ (inverses[:, :, None] * rotated)
    # Leaving row i out gives the residual dual_i / (H Hᵀ + λI)⁻¹_ii.
    residuals = duals / (inverses @ (vectors**2).T)[:, :, None]
    best = (residuals[:, scored] ** 2).sum(axis=(1, 2)).argmin()
    return H.T @ duals[best], alphas[best]


def solve_primal(
    blocks: Callable[[], Iterator[tuple[slice, Array]]], Y: Array, alphas: Array, scored: Array
) -> tuple[Array, float]:
    """β = (HᵀH + λI)⁻¹ HᵀY, and the best λ; each call of `blocks` yields all rows of H."""
    gram: Array = np.zeros(())
    moments: Array = np.zeros(())
    for rows, H in blocks():
        gram = gram + H.T @ H
        moments = moments + H.T @ Y[rows]
    if len(alphas) == 1:
        return _solve(gram, moments, alphas[0]), alphas[0]
    values, vectors = _decompose(gram)
    inverses = 1 / (values + alphas[:, None])
    solutions = inverses[:, :, None] * (vectors.T @ moments)
    errors = np.zeros(len(alphas))
    for rows, H in blocks():
        rotated = H[scored[rows]] @ vectors
        fitted = np.tensordot(rotated, solutions, axes=(1, 1))
        squared = ((Y[rows][scored[rows], None] - fitted) ** 2).sum(axis=2)
        # Leaving row i out divides its residual by 1 minus its leverage.
        slack = 1 - np.square(rotated, out=rotated) @ inverses.T
        errors += (squared / np.maximum(slack, 1e-12) ** 2).sum(axis=0)
    best = errors.argmin()
    return vectors @ solutions[best], alphas[best]
