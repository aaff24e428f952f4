"""Type aliases used in every layer."""

from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# Checked data. What a user passes is `Any` until it has been checked.
Matrix: TypeAlias = Array | sp.csr_array
Seed: TypeAlias = int | np.random.RandomState | None
Record: TypeAlias = dict[str, Any]
