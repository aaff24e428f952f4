"""Which of another library's attributes to read."""

from collections.abc import Hashable
from typing import NamedTuple


class Attributes(NamedTuple):
    """The names of the attributes that hold each part of a graph. None ignores that part."""

    weight: Hashable = "weight"
    node_label: Hashable = "label"
    edge_label: Hashable = "label"
    node_features: tuple[str, ...] = ()
    wants_features: bool = False  # whether the estimator would read features if it had them
