"""Hashing, and random draws that are pure functions of a key.

A draw depends on its key alone, never on the order of work. Fitted kernels store what these
functions return, so their values must never change.
"""

import zlib
from typing import Any

import numpy as np

from skgraph._compiled._jit import compiled
from skgraph._typing import Array

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@compiled
def scramble(key: Any) -> Any:
    """The SplitMix64 finaliser: a bijection whose output looks random."""
    key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return key ^ (key >> np.uint64(31))


@compiled
def combine(key: Any, value: Any) -> Any:
    """The key of `key` followed by `value`; the order matters."""
    return scramble(np.uint64(key) * np.uint64(0xD6E8FEB86659FD93) + np.uint64(value) + GOLDEN)


@compiled
def to_uniform(key: Any) -> float:
    """A number in [0, 1) from a key's top 53 bits."""
    return np.int64(key >> np.uint64(11)) * 2.0**-53


@compiled
def uniforms(keys: Array, salt: Any) -> Array:
    """One number in [0, 1) for each key."""
    draws = np.empty(len(keys))
    for index in range(len(keys)):
        draws[index] = to_uniform(combine(salt, keys[index]))
    return draws


def stream(seed: Any, name: str) -> np.uint64:
    """The key of one purpose's draws, independent of every other purpose's."""
    return np.uint64(combine(np.uint64(seed), np.uint64(zlib.crc32(name.encode()))))


def draw_uniform(seed: Any, name: str, count: int) -> Array:
    return uniforms(np.arange(count, dtype=np.uint64), stream(seed, name))
