"""Choosing λ for a large ridge without the eigendecomposition, which costs some 30 Choleskys.

A pilot ridge on a few of the hidden units scores every candidate. From its best, the search
steps to the better neighbour until there is none. Errors come from one Cholesky factor each.
Where that cannot be trusted, the decomposition is made after all.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy import linalg

from skgraph._typing import Array
from skgraph.nodes._common import NumpyDevice
from skgraph.nodes._gcn_rw import _ridge
from skgraph.nodes._gcn_rw._ridge import Blocks, RidgeTask, Solution

# Smaller Gram matrices are decomposed, and so are all on a GPU, where that is quick.
MIN_SIZE = 2000
PILOT_SHARE = 1 / 8
# Random vectors estimate the leverages. Those above the limit would be too noisy, so are exact.
N_PROBES, MAX_PROBED_LEVERAGE = 256, 0.5
# Two errors that are closer than this many standard errors are compared again, exactly.
TIE = 5
# An error that comes from fewer rows, in effect, can have several minima over λ.
MIN_EFFECTIVE_ROWS = 100


class Trial(NamedTuple):
    errors: Array  # of each row when it is left out
    influences: Array  # of each probe on their sum; zeros if it is exact
    coef: Array


def is_worthwhile(device: NumpyDevice, size: int, task: RidgeTask) -> bool:
    return device.xp is np and size >= MIN_SIZE and len(task.alphas) > 1


def search_primal(blocks: Blocks, task: RidgeTask) -> Solution:
    device, task = NumpyDevice(), task._replace(alphas=np.unique(task.alphas))
    gram, right = _ridge.normal_equations(device, blocks, task.Y, np.float64)
    probes = np.random.default_rng(0).standard_normal((len(gram), N_PROBES))
    factor_at = lru_cache(2)(partial(_factor, gram))  # A tie asks for the last two again.

    def attempt(alpha: float, is_exact: bool) -> Trial:
        factor = factor_at(alpha)
        coef = device.cholesky_solve(factor, right)
        # With L Lᵀ = HᵀH + λI, the leverage of a row h is |L⁻¹h|², the mean of (hᵀL⁻ᵀ probe)².
        mixed = linalg.solve_triangular(factor, probes, "T", lower=True, check_finite=False)
        errors, influences = np.empty(len(task.Y)), np.zeros(N_PROBES)
        for rows, H in blocks():
            scored = task.scored[rows]
            squares = np.square(task.Y[rows] - H @ coef.astype(H.dtype)).sum(axis=1) * scored
            samples = np.square(H @ mixed.astype(H.dtype))
            leverages = samples.mean(axis=1, dtype=np.float64)
            exact = (leverages > MAX_PROBED_LEVERAGE) | is_exact
            leverages[exact] = _leverages(factor, H[exact])
            slack = np.maximum(1 - leverages, 1e-12)
            # Noise in a leverage inflates 1 / slack² by this much on average.
            inflation = 1 + 6 / N_PROBES * (leverages / slack) ** 2 * ~exact
            errors[rows] = squares / slack**2 / inflation
            influences += (2 * squares / slack**3 * ~exact) @ samples
        return Trial(errors, influences, coef)

    found = _descend(attempt, task.alphas, _pilot(blocks, task, len(gram)))
    factor_at.cache_clear()
    return found or _ridge.solve_primal(device, blocks, task)


def search_dual(blocks: Blocks, task: RidgeTask) -> Solution:
    device, task = NumpyDevice(), task._replace(alphas=np.unique(task.alphas))
    H = next(blocks())[1]
    gram = H @ H.T

    def attempt(alpha: float, is_exact: bool) -> Trial:
        factor = _factor(gram, alpha)
        duals = device.cholesky_solve(factor, task.Y)
        inverse = np.tril(linalg.lapack.dtrtri(factor, lower=True, overwrite_c=True)[0])
        residuals = duals / np.einsum("ij,ij->j", inverse, inverse)[:, None]
        return Trial(np.square(residuals[task.scored]).sum(axis=1), np.zeros(1), H.T @ duals)

    found = _descend(attempt, task.alphas, _pilot(blocks, task, H.shape[1]))
    return found or _ridge.solve_dual(device, H, task)


def _factor(gram: Array, alpha: float) -> Array:
    if (factor := NumpyDevice().cholesky(gram, alpha)) is None:
        raise linalg.LinAlgError("λ is below the rounding error of the Gram matrix.")
    return factor


def _leverages(factor: Array, rows: Array) -> Array:
    if not len(rows):
        return np.empty(0)
    if len(rows) > N_PROBES:  # Fewer do not repay a copy in single precision.
        factor = factor.astype(rows.dtype, copy=False)
    solved = linalg.solve_triangular(factor, rows.T, lower=True, check_finite=False)
    return np.einsum("ij,ij->j", solved, solved, dtype=np.float64)


def _pilot(blocks: Blocks, task: RidgeTask, n_hidden: int) -> int:
    """The position of the best λ for some of the units, scaled up to stand for all."""
    n_units = int(PILOT_SHARE * min(n_hidden, len(task.Y)))
    scale = np.sqrt(n_hidden / n_units)

    def narrow() -> Iterator[tuple[slice, Array]]:
        return ((rows, scale * H[:, :n_units]) for rows, H in blocks())

    best = _ridge.solve_primal(NumpyDevice(), narrow, task).alpha
    return int(task.alphas.searchsorted(best))


def _descend(attempt: Callable[[float, bool], Trial], alphas: Array, best: int) -> Solution | None:
    trial = cache(attempt)

    def is_better(other: float, own: float) -> bool:
        first, second = trial(other, False), trial(own, False)
        noise = np.std(first.influences - second.influences) / np.sqrt(N_PROBES)
        if abs(first.errors.sum() - second.errors.sum()) < TIE * noise:
            first, second = trial(other, True), trial(own, True)
        return first.errors.sum() < second.errors.sum()

    try:
        for step in (-1, 1):
            while 0 <= best + step < len(alphas) and is_better(alphas[best + step], alphas[best]):
                best += step
    except linalg.LinAlgError:
        return None
    errors, _, coef = trial(alphas[best], False)
    if errors.sum() ** 2 < MIN_EFFECTIVE_ROWS * (errors @ errors):
        return None
    return Solution(coef, alphas[best])
