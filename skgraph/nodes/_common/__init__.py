"""What the node estimators share: reading X and y, smoothing, and devices."""

from skgraph.nodes._common._devices import NumpyDevice, open_device
from skgraph.nodes._common._products import product
from skgraph.nodes._common._samples import (
    Samples,
    Targets,
    check_label_order,
    check_labels,
    check_sample_weight,
    check_scores,
    join_edgeless,
)
from skgraph.nodes._common._smoothing import normalize_adjacency, restrict_hops

__all__ = [
    "NumpyDevice",
    "Samples",
    "Targets",
    "check_label_order",
    "check_labels",
    "check_sample_weight",
    "check_scores",
    "join_edgeless",
    "normalize_adjacency",
    "open_device",
    "product",
    "restrict_hops",
]
