"""Compilation of loops, and the helpers that compiled loops in other files call.

Loops cast their indices to ``np.uint64``. numba checks every signed index for a negative
value, which costs a branch and prevents vectorisation. It also turns the sum of a signed and
an unsigned 64-bit integer into a float, so whatever meets such an index or a hash is cast too.
"""

from skgraph._compiled._jit import compiled, inlined, interruptible
from skgraph._compiled._lanes import (
    LANES,
    load,
    minimum_add,
    multiply,
    multiply_add,
    padded,
    prefetch,
    splat,
    store,
)
from skgraph._compiled._random import (
    GOLDEN,
    combine,
    draw_uniform,
    scramble,
    stream,
    to_uniform,
    uniforms,
)
from skgraph._compiled._search import bucket_of, factorize, find_or_add, pick, table_size
from skgraph._compiled._sparse import row_product

__all__ = [
    "GOLDEN",
    "LANES",
    "bucket_of",
    "combine",
    "compiled",
    "draw_uniform",
    "factorize",
    "find_or_add",
    "inlined",
    "interruptible",
    "load",
    "minimum_add",
    "multiply",
    "multiply_add",
    "padded",
    "pick",
    "prefetch",
    "row_product",
    "scramble",
    "splat",
    "store",
    "stream",
    "table_size",
    "to_uniform",
    "uniforms",
]
