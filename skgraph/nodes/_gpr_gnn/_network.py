"""The GPR-GNN network: its forward pass, its loss and its gradient."""

from typing import Any, NamedTuple

import numpy as np

from skgraph.nodes._common import NumpyDevice, Samples, Targets
from skgraph.nodes._gpr_gnn._first_layer import put_features


class Weights(NamedTuple):
    hidden: Any
    hidden_bias: Any
    output: Any
    output_bias: Any
    gamma: Any


class Mask(NamedTuple):
    """Which entries dropout keeps, and the factor that restores their expected value."""

    keep: Any = True
    scale: float = 1.0


class Masks(NamedTuple):
    features: Mask = Mask()
    hidden: Mask = Mask()
    propagation: Mask = Mask()


class Trace(NamedTuple):
    """What the backward pass needs from the forward pass."""

    features: Any
    active: Any
    hidden: Any
    scores: Any


def draw_mask(
    device: NumpyDevice, rng: np.random.Generator, shape: tuple[int, ...], rate: float
) -> Mask:
    if rate == 0:
        return Mask()
    dropped = int(rate * 2**16)
    return Mask(device.draw_kept(rng, shape, dropped), 2**16 / (2**16 - dropped))


def _drop(array: Any, mask: Mask) -> Any:
    return array if mask.keep is True else array * mask.keep


class Network:
    """One graph on one device. Dropout touches only the stored entries of sparse features."""

    def __init__(self, samples: Samples, device: NumpyDevice, dtype: type[np.floating]) -> None:
        self.device = device
        self.n_nodes = samples.features.shape[0]
        self._smoother = device.put_sparse(samples.smoother.astype(dtype))
        self._features = put_features(samples.features.astype(dtype, copy=False), device)

    def draw_masks(
        self, rng: np.random.Generator, weights: Weights, dropout: float, propagation: float
    ) -> Masks:
        n_hidden, n_classes = weights.output.shape
        return Masks(
            draw_mask(self.device, rng, self._features.values.shape, dropout),
            draw_mask(self.device, rng, (self.n_nodes, n_hidden), dropout),
            draw_mask(self.device, rng, (self.n_nodes, n_classes), propagation),
        )

    def _propagate(self, gamma: Any, dense: Any) -> tuple[Any, Any]:
        """Σ γ_k Â^k `dense`, and the stack of its powers."""
        stack = self.device.powers(*self._smoother, dense, len(gamma) - 1)
        total = (gamma @ stack.reshape(len(gamma), -1)).reshape(stack.shape[1:])
        return total[:, : dense.shape[1]], stack

    def forward(self, weights: Weights, masks: Masks) -> tuple[Any, Trace]:
        """The logits of every node."""
        # Each mask's scale is applied where the array is smallest: the first to the bias.
        kept = self._features.drop(masks.features.keep)
        hidden = self._features.times(kept, weights.hidden)
        hidden += weights.hidden_bias / masks.features.scale
        active = hidden > 0
        if masks.hidden.keep is not True:
            active &= masks.hidden.keep
        hidden *= active
        scores = hidden @ (weights.output * (masks.features.scale * masks.hidden.scale))
        scores += weights.output_bias
        scores = _drop(scores, masks.propagation)
        logits, _ = self._propagate(weights.gamma * masks.propagation.scale, scores)
        return logits, Trace(kept, active, hidden, scores)

    def backward(self, weights: Weights, masks: Masks, trace: Trace, d_logits: Any) -> Weights:
        """The gradient of a loss, given its gradient in the logits."""
        # Â is symmetric, so the gradient flows back through the same propagation.
        d_scores, stack = self._propagate(weights.gamma * masks.propagation.scale, d_logits)
        scores = self.device.xp.zeros_like(stack[0])
        scores[:, : d_logits.shape[1]] = trace.scores
        d_gamma = stack.reshape(len(stack), -1) @ scores.reshape(-1) * masks.propagation.scale
        d_scores = _drop(d_scores, masks.propagation)
        scale = masks.features.scale * masks.hidden.scale
        d_hidden = d_scores @ (weights.output.T * scale)
        d_hidden *= trace.active
        ones = self.device.xp.ones_like(d_scores[:, 0])  # BLAS sums columns faster than sum()
        return Weights(
            self._features.transposed_times(trace.features, d_hidden),
            ones @ d_hidden / masks.features.scale,
            trace.hidden.T @ d_scores * scale,
            ones @ d_scores,
            d_gamma,
        )


class CrossEntropy:
    """The weighted mean cross-entropy of some rows of the logits."""

    def __init__(self, device: NumpyDevice, labelled: Targets, n_classes: int) -> None:
        rows, codes, weights = labelled
        # A node may be listed twice, so its targets are summed.
        nodes, position = np.unique(rows, return_inverse=True)
        targets = np.zeros((len(nodes), n_classes), dtype=np.float32)
        np.add.at(targets, (position, codes), weights / weights.sum())
        self._xp = device.xp
        self._nodes, self._targets = device.put(nodes), device.put(targets)
        self._shares = device.put(targets.sum(axis=1, keepdims=True))

    def _log_probabilities(self, logits: Any) -> Any:
        shifted = logits[self._nodes]
        shifted = shifted - self._xp.amax(shifted, 1)[:, None]
        return shifted - self._xp.log(self._xp.exp(shifted).sum(1))[:, None]

    def value(self, logits: Any) -> float:
        return -float((self._targets * self._log_probabilities(logits)).sum())

    def value_and_gradient(self, logits: Any) -> tuple[float, Any]:
        log_probabilities = self._log_probabilities(logits)
        gradient = self._xp.zeros_like(logits)
        gradient[self._nodes] = self._shares * self._xp.exp(log_probabilities) - self._targets
        return -float((self._targets * log_probabilities).sum()), gradient
