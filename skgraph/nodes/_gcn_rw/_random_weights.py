"""A hidden layer's random weights, drawn again wherever a part of them is needed.

All of them would take gigabytes for wide, sparse features. They are the output of numpy's PCG64,
cut into 16 bits for each weight, row after row. That generator can jump to any place, but doing
so from Python for each row would be slow, so it is written out here on pairs of 64-bit words.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from skgraph._compiled import compiled
from skgraph._typing import Array

PCG_MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645


class RandomWeights(NamedTuple):
    """Uniform on ±scale, in 2¹⁶ steps: finer draws would take longer than a small fit."""

    seed: int
    n_hidden: int
    dtype: Any
    scale: float = 1.0
    stored: Array | None = None  # the whole matrix, if it is at hand

    def tile(self, features: Array, units: slice) -> Array:
        """The weights from some features, in rising order, to a range of hidden units."""
        if self.stored is not None:
            return self.stored[features, units]
        first, stop, _ = units.indices(self.n_hidden)
        draws = np.empty((len(features), (stop - first) // 4 + 2), np.uint64)
        starts = features.astype(np.int64) * self.n_hidden + first
        out = np.empty((len(features), stop - first), self.dtype)
        _draw_words(*_generator(self.seed), starts // 4, draws)
        _to_weights(draws.view(np.int16), starts % 4, out.dtype.type(self.scale), out)
        return out

    def draw_bias(self, n_features: int) -> Array:
        """Uniform on ±1, from the draws that follow the weights'."""
        generator = np.random.PCG64(self.seed).advance(n_features * self.n_hidden // 4 + 1)
        return np.random.Generator(generator).uniform(-1, 1, self.n_hidden)


@lru_cache(maxsize=64)
def _generator(seed: int) -> tuple[Array, Array]:
    """Its state, and the multiplier and increment that take 2ⁱ steps at once; high words first."""
    state = np.random.PCG64(seed).state["state"]
    multiplier, increment, jumps = PCG_MULTIPLIER, state["inc"], []
    for _ in range(64):
        jumps.append([*divmod(multiplier, 2**64), *divmod(increment, 2**64)])
        multiplier, increment = multiplier**2 % 2**128, (multiplier + 1) * increment % 2**128
    return np.array(divmod(state["state"], 2**64), np.uint64), np.array(jumps, np.uint64)


@compiled
def _jump(high: Any, low: Any, a_high: Any, a_low: Any, c_high: Any, c_low: Any) -> tuple[Any, Any]:
    """state · a + c, modulo 2¹²⁸."""
    half, mask = np.uint64(32), np.uint64(2**32 - 1)
    first = (low >> half) * (a_low & mask) + (((low & mask) * (a_low & mask)) >> half)
    second = (low & mask) * (a_low >> half) + (first & mask)
    overflow = (low >> half) * (a_low >> half) + (first >> half) + (second >> half)
    new_low = low * a_low + c_low
    carry = np.uint64(new_low < c_low)
    return high * a_low + low * a_high + overflow + c_high + carry, new_low


@compiled
def _draw_words(state: Array, jumps: Array, positions: Array, out: Array) -> None:
    """Fill each row with the generator's output from that row's position on."""
    row_high, row_low, position = state[0], state[1], 0
    a_high, a_low, c_high, c_low = jumps[0, 0], jumps[0, 1], jumps[0, 2], jumps[0, 3]
    for row in range(len(out)):
        distance, bit, position = positions[row] - position, 0, positions[row]
        while distance >> bit:
            if (distance >> bit) & 1:
                row_high, row_low = _jump(
                    row_high, row_low, jumps[bit, 0], jumps[bit, 1], jumps[bit, 2], jumps[bit, 3]
                )
            bit += 1
        high, low = row_high, row_low
        for word in range(out.shape[1]):
            high, low = _jump(high, low, a_high, a_low, c_high, c_low)
            folded, turn = high ^ low, high >> np.uint64(58)
            out[row, word] = (folded >> turn) | (folded << ((np.uint64(64) - turn) & np.uint64(63)))


@compiled
def _to_weights(draws: Array, skipped: Array, scale: float, out: Array) -> None:
    for row in range(len(out)):
        first = np.uint64(skipped[row])
        for unit in range(out.shape[1]):
            # The half centres the steps on zero. This much is exact in single precision.
            uniform = np.float32(draws[row, first + np.uint64(unit)]) + np.float32(0.5)
            out[row, unit] = uniform * np.float32(2.0**-15) * scale
