"""Type aliases used in every layer."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
# scipy and pandas ship no types, so their matrices and tables cannot be named.
Matrix: TypeAlias = Any
Seed: TypeAlias = int | np.random.RandomState | None
Record: TypeAlias = dict[str, Any]
