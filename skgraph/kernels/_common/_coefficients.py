"""The weight μ_k of walks of k steps, and the distribution of lengths in proportion to it."""

import math

import numpy as np
from scipy.special import gammainc, gammaln, xlogy

from skgraph._typing import Array

KINDS = ("geom", "exp")
MAX_MEAN_LENGTH = 1000
# Kernel values grow as exp(decay), and float64 ends near exp(709).
MAX_EXP_DECAY = 500


def log_coefficients(kind: str, decay: float, depths: Array) -> Array:
    """log μ_k."""
    return xlogy(depths, decay) - (gammaln(depths + 1) if kind == "exp" else 0)


def log_total(kind: str, decay: float) -> float:
    """log Σ μ_k."""
    return decay if kind == "exp" else -math.log1p(-decay)


def log_half_coefficients(kind: str, decay: float, depths: Array) -> Array:
    """log f_k, where f convolved with itself is μ."""
    if kind == "exp":
        return log_coefficients(kind, decay / 2, depths)
    return gammaln(2 * depths + 1) - 2 * gammaln(depths + 1) + xlogy(depths, decay / 4)


def survival(kind: str, decay: float) -> Array:
    """The chance that a length is at least k, for k from 1 until it is below 1e-30."""
    if kind == "exp":
        return gammainc(np.arange(1, 2 * decay + 150), decay)
    return decay ** np.arange(1, 71 / (1 - decay))


def lengths_from(draws: Array, kind: str, decay: float) -> Array:
    """Turn uniform draws into lengths that have the chances μ_k / Σ μ."""
    return (-survival(kind, decay)).searchsorted(draws - 1, side="right")


def check_mean_length(mean_length: float, setting: str, remedy: str) -> None:
    if mean_length > MAX_MEAN_LENGTH:
        raise ValueError(
            f"{setting} gives walks an expected length of {mean_length:,.0f} steps, and the "
            f"limit is {MAX_MEAN_LENGTH:,}. {remedy}."
        )
