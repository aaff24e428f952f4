"""What the kernels share: packing, relabelling, boundaries, workers and Gram matrices."""

from skgraph.kernels._common._batch import Batch, Preprocessing, prepare
from skgraph.kernels._common._boundaries import BOUNDARIES, RANDOM_BOUNDARIES
from skgraph.kernels._common._coefficients import (
    KINDS,
    MAX_EXP_DECAY,
    check_mean_length,
    lengths_from,
    log_coefficients,
    log_half_coefficients,
    log_total,
    survival,
)
from skgraph.kernels._common._gram import divide_by_norms, equal_keys, inner_products
from skgraph.kernels._common._groups import cumulate, group_by
from skgraph.kernels._common._packing import expand
from skgraph.kernels._common._parallel import Workers, split_evenly
from skgraph.kernels._common._symmetry import refuse_directed
from skgraph.kernels._common._vocabulary import distinct, to_matrix

__all__ = [
    "BOUNDARIES",
    "KINDS",
    "MAX_EXP_DECAY",
    "RANDOM_BOUNDARIES",
    "Batch",
    "Preprocessing",
    "Workers",
    "check_mean_length",
    "cumulate",
    "distinct",
    "divide_by_norms",
    "equal_keys",
    "expand",
    "group_by",
    "inner_products",
    "lengths_from",
    "log_coefficients",
    "log_half_coefficients",
    "log_total",
    "prepare",
    "refuse_directed",
    "split_evenly",
    "survival",
    "to_matrix",
]
