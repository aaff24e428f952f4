"""Turning least-squares scores into probabilities: softmax(slope · score + bias)."""

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import log_softmax

from skgraph._typing import Array

# Normal priors, whose standard deviations keep both finite when the classes are separable.
SLOPE_SPREAD, BIAS_SPREAD = 10.0, 0.5


def calibrate(scores: Array, Y: Array, weights: Array) -> tuple[float, Array]:
    """The slope and the biases under which Y, whose rows sum to 1, is likeliest."""
    precisions = np.r_[SLOPE_SPREAD, np.full(Y.shape[1], BIAS_SPREAD)] ** -2.0
    weighted = Y * weights[:, None]

    def loss_and_gradient(parameters: Array) -> tuple[float, Array]:
        log_chances = log_softmax(parameters[0] * scores + parameters[1:], axis=1)
        errors = np.exp(log_chances) * weights[:, None] - weighted
        loss = precisions @ parameters**2 / 2 - (weighted * log_chances).sum()
        gradient = precisions * parameters + np.r_[(errors * scores).sum(), errors.sum(axis=0)]
        return loss / len(Y), gradient / len(Y)

    start, lowest = np.zeros(len(precisions)), np.r_[0, np.full(Y.shape[1], -np.inf)]
    bounds = Bounds(lowest, np.inf)
    best = minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-12).x
    return float(best[0]), best[1:]


def calibrate_labels(scores: Array, Y: Array, weights: Array) -> tuple[Array, Array]:
    """For each yes-or-no column, the slope and bias of sigmoid(slope · score + bias)."""
    slopes, biases = np.empty((2, Y.shape[1]))
    for label, (score, y) in enumerate(zip(scores.T, Y.T, strict=True)):
        slope, (no, yes) = calibrate(np.c_[1 - score, score], np.c_[1 - y, y], weights)
        slopes[label], biases[label] = 2 * slope, yes - no - slope
    return slopes, biases
