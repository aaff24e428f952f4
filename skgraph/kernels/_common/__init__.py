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
from skgraph.kernels._common._gram import inner_products, sums_of_minima
from skgraph.kernels._common._groups import cumulate, group_by
from skgraph.kernels._common._labels import (
    describe_unshared,
    distinct_labels,
    warn_of_unread_features,
)
from skgraph.kernels._common._noise import (
    choose_graphs,
    column_errors,
    measure_noise,
    replica_errors,
)
from skgraph.kernels._common._normalization import divide_by_norms, fill_copies
from skgraph.kernels._common._packing import Packed, expand, pack, transition_chances
from skgraph.kernels._common._parallel import Workers, split_evenly
from skgraph.kernels._common._relabelling import count_neighbours, join_letters
from skgraph.kernels._common._symmetry import refuse_directed
from skgraph.kernels._common._vocabulary import distinct, find_columns, to_matrix

__all__ = [
    "BOUNDARIES",
    "KINDS",
    "MAX_EXP_DECAY",
    "RANDOM_BOUNDARIES",
    "Batch",
    "Packed",
    "Preprocessing",
    "Workers",
    "check_mean_length",
    "choose_graphs",
    "column_errors",
    "count_neighbours",
    "cumulate",
    "describe_unshared",
    "distinct",
    "distinct_labels",
    "divide_by_norms",
    "expand",
    "fill_copies",
    "find_columns",
    "group_by",
    "inner_products",
    "join_letters",
    "lengths_from",
    "log_coefficients",
    "log_half_coefficients",
    "log_total",
    "measure_noise",
    "pack",
    "prepare",
    "refuse_directed",
    "replica_errors",
    "split_evenly",
    "sums_of_minima",
    "survival",
    "to_matrix",
    "transition_chances",
    "warn_of_unread_features",
]
