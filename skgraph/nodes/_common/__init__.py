"""What the node estimators share: reading X and y, smoothing, and devices."""

from skgraph.nodes._common._devices import NumpyDevice, open_device
from skgraph.nodes._common._products import SPARSE_COST, is_nearly_full
from skgraph.nodes._common._samples import (
    Samples,
    Targets,
    check_labels,
    check_sample_weight,
    check_scores,
    join_edgeless,
    merge_repeats,
)
from skgraph.nodes._common._smoothing import (
    is_everything,
    neighbours_of,
    orient,
    reach,
    reach_in_steps,
    restrict_hops,
    smoother_of,
    submatrix,
    without_loops,
)

__all__ = [
    "SPARSE_COST",
    "NumpyDevice",
    "Samples",
    "Targets",
    "check_labels",
    "check_sample_weight",
    "check_scores",
    "is_everything",
    "is_nearly_full",
    "join_edgeless",
    "merge_repeats",
    "neighbours_of",
    "open_device",
    "orient",
    "reach",
    "reach_in_steps",
    "restrict_hops",
    "smoother_of",
    "submatrix",
    "without_loops",
]
