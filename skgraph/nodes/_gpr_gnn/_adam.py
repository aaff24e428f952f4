"""The Adam optimiser, over numpy arrays or torch tensors."""

import math
from collections.abc import Sequence
from typing import Any

MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-8


class Adam:
    """Updates `arrays` in place. Each one's weight decay is added to its gradient."""

    def __init__(
        self, xp: Any, arrays: Sequence[Any], learning_rate: float, weight_decays: Sequence[float]
    ) -> None:
        self._xp = xp
        self._learning_rate = learning_rate
        self._steps = 0
        # The two moments are kept without their factors 1 - decay, which saves two passes.
        self._states = [
            (array, xp.zeros_like(array), xp.zeros_like(array), decay)
            for array, decay in zip(arrays, weight_decays, strict=True)
        ]

    def step(self, gradients: Sequence[Any]) -> None:
        """Take one step; the gradients serve as scratch space."""
        self._steps += 1
        mean_factor = (1 - MEAN_DECAY) / (1 - MEAN_DECAY**self._steps)
        root_factor = math.sqrt((1 - SQUARE_DECAY) / (1 - SQUARE_DECAY**self._steps))
        for (array, mean, square, decay), gradient in zip(self._states, gradients, strict=True):
            if decay:
                gradient += decay * array
            mean *= MEAN_DECAY
            mean += gradient
            gradient *= gradient
            square *= SQUARE_DECAY
            square += gradient
            self._xp.sqrt(square, out=gradient)
            gradient += EPSILON / root_factor
            self._xp.divide(mean, gradient, out=gradient)
            gradient *= self._learning_rate * mean_factor / root_factor
            array -= gradient
