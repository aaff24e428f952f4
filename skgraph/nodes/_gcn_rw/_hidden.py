"""The hidden layer's centring, scale and sigmoid."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from skgraph._typing import Array
from skgraph.nodes._common import NumpyDevice
from skgraph.nodes._gcn_rw._projection import Tile


def activate(xp: Any, projection: Any, offset: Any) -> Any:
    """sigmoid(projection + offset), in place."""
    xp.subtract(-offset, projection, out=projection)
    with np.errstate(over="ignore"):  # 1 / inf is the right limit
        xp.exp(projection, out=projection)
    projection += 1
    return xp.reciprocal(projection, out=projection)


def moments(
    device: NumpyDevice, tiles: Iterable[Tile], weights: Array, n_hidden: int, dtype: Any
) -> tuple[Array, float]:
    """The weighted mean of each unit, and the mean of their variances."""
    shares = device.put(weights / weights.sum(), dtype)
    origins, means, square = np.zeros(n_hidden), np.zeros(n_hidden), 0.0
    for rows, units, tile in tiles:
        # Measuring from a point among the rows keeps a large mean from swamping the variance.
        if not rows.start:
            origins[units] = device.fetch(tile.mean(0))
        shifted = tile - device.put(origins[units], dtype)
        means[units] += device.fetch(shares[rows] @ shifted)
        square += float(shares[rows] @ device.xp.einsum("ij,ij->i", shifted, shifted))
    return origins + means, max(0.0, float(square - means @ means) / n_hidden)


def is_constant(centre: Array, variance: float, dtype: Any) -> bool:
    """Constant features leave rounding error alone, which must not be magnified."""
    return bool(np.sqrt(variance) <= 16 * np.finfo(dtype).eps * np.sqrt(np.mean(centre**2)))
