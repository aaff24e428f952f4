"""What the readers of other libraries' graphs are asked for, and what they return."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from skgraph.graph._arcs import Arcs


class Attributes(NamedTuple):
    """The names of the attributes that hold each part of a graph. None ignores that part."""

    weight: Hashable = "weight"
    node_label: Hashable = "label"
    edge_label: Hashable = "label"
    node_features: tuple[str, ...] = ()
    wants_features: bool = False  # whether the estimator would read features if it had them
    ignores_features: bool = False  # whether it has no way to read any


class Parts(NamedTuple):
    """What a reader finds, in the forms that `Graph` takes."""

    arcs: Arcs
    features: Any = None
    labels: Any = None
    ids: Any = None
