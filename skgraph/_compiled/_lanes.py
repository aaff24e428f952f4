"""Short vectors that compiled loops keep in registers.

numba vectorises a loop over columns only through memory, and only when it is long. Sparse
products sum many short rows, which is several times as fast in registers. LLVM lowers these
vectors to whatever the processor has. Offsets count elements from the start of a C-contiguous
array and are not checked, so callers pad their rows to a multiple of LANES.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 8


def padded(width: int) -> int:
    return -(-width // LANES) * LANES


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Lanes({dtype})")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = context.get_value_type(_Lanes(array_type.dtype))
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def _intrinsic(plain: Callable[..., Any]) -> Callable[..., Any]:
    """An LLVM operation, or under NUMBA_DISABLE_JIT the `plain` numpy that it stands for."""
    return lambda generator: plain if config.DISABLE_JIT else intrinsic(generator)


@_intrinsic(lambda array, offset: array.take(int(offset) + np.arange(LANES)))
def load(typing_context: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=1)

    return _Lanes(array.dtype)(array, types.intp), generate


@_intrinsic(lambda array, offset, lanes: array.put(int(offset) + np.arange(LANES), lanes))
def store(typing_context: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, array, *args[:2]), align=1)

    return types.void(array, types.intp, _Lanes(array.dtype)), generate


@_intrinsic(lambda array, offset: None)
def prefetch(typing_context: Any, array: Any, offset: Any) -> Any:
    """Start to bring an element into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *args), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type] + [cgutils.int32_t] * 3)
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        # For reading, into every level, and as data.
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(array, types.intp), generate


@_intrinsic(lambda like, value: np.full(LANES, value, like.dtype))
def splat(typing_context: Any, like: Any, value: Any) -> Any:
    """`value` in every lane, with the element type of the array `like`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = cgutils.get_null_value(context.get_value_type(signature.return_type))
        for lane in range(LANES):
            lanes = builder.insert_element(lanes, args[1], ir.IntType(32)(lane))
        return lanes

    return _Lanes(like.dtype)(like, like.dtype), generate


@_intrinsic(np.multiply)
def multiply(typing_context: Any, a: Any, b: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.fmul(*args)

    return a(a, a), generate


@_intrinsic(lambda a, b, c: a * b + c)
def multiply_add(typing_context: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, fused where the processor can."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        # As two operations, they would be fused in some loops only, and round differently.
        kind = args[0].type
        lanes, element = (f"v{LANES}", kind.element) if isinstance(a, _Lanes) else ("", kind)
        name = f"llvm.fmuladd.{lanes}{element.intrinsic_name}"
        function = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(kind, [kind] * 3), name
        )
        return builder.call(function, args)

    return a(a, a, a), generate


@_intrinsic(lambda a, b, c: np.minimum(a, b) + c)
def minimum_add(typing_context: Any, a: Any, b: Any, c: Any) -> Any:
    """min(a, b) + c."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        smaller = builder.select(builder.fcmp_ordered("<", *args[:2]), *args[:2])
        return builder.fadd(smaller, args[2])

    return a(a, a, a), generate
