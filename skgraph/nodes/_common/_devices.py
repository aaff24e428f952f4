"""Where GPR-GNN's arrays live: in numpy on the CPU, or in torch on any of its devices.

The network is written once, over the operators that both libraries share. These classes
supply the rest, which is moving arrays and multiplying by a sparse matrix.
"""

import warnings
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph._checks import import_optional
from skgraph._typing import Array
from skgraph.nodes._common._products import csr_product, empty_aligned, multiply_into, pad_columns


class NumpyDevice:
    xp: Any = np

    def put(self, array: Array) -> Any:
        return array

    def fetch(self, array: Any) -> Array:
        return np.array(array)

    def multiply(self, pattern: tuple[Any, Any], values: Any, dense: Any) -> Any:
        """The CSR matrix with that (indptr, indices) and `values`, times `dense`."""
        return csr_product(*pattern, values, dense)

    def powers(self, pattern: tuple[Any, Any], values: Any, dense: Any, n_hops: int) -> Any:
        """The stack of M^k times `dense`, for k from 0; its last axis may be padded with zeros."""
        first = pad_columns(dense)
        stack = empty_aligned((n_hops + 1, *first.shape), dense.dtype)
        stack[0] = first
        for hop in range(n_hops):
            multiply_into(*pattern, values, stack[hop], stack[hop + 1])
        return stack

    def put_sparse(self, matrix: sp.csr_array) -> tuple[tuple[Any, Any], Any]:
        """The pattern and the values of a CSR matrix."""
        return (self.put(matrix.indptr), self.put(matrix.indices)), self.put(matrix.data)


class TorchDevice(NumpyDevice):
    def __init__(self, name: Any) -> None:
        self.xp = import_optional("torch", "gpu", f"device={name!r}")
        try:
            self._device = self.xp.device(name)
            self.xp.zeros(1, device=self._device)
        except (RuntimeError, AssertionError, TypeError, ImportError) as error:
            reason = str(error).splitlines()[0]
            raise ValueError(
                f"device={name!r} is not available ({reason}). Use device='cpu', or a machine "
                "with a GPU and a build of torch for it."
            ) from error

    def put(self, array: Array) -> Any:
        return self.xp.tensor(array, device=self._device)

    def fetch(self, array: Any) -> Array:
        return array.cpu().numpy().copy()

    def multiply(self, pattern: tuple[Any, Any], values: Any, dense: Any) -> Any:
        shape = (len(pattern[0]) - 1, len(dense))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
            matrix = self.xp.sparse_csr_tensor(*pattern, values, shape, check_invariants=False)
        return matrix @ dense.contiguous()

    def powers(self, pattern: tuple[Any, Any], values: Any, dense: Any, n_hops: int) -> Any:
        stack = [dense]
        for _ in range(n_hops):
            stack.append(self.multiply(pattern, values, stack[-1]))
        return self.xp.stack(stack)


def open_device(name: Any) -> NumpyDevice:
    return NumpyDevice() if str(name) == "cpu" else TorchDevice(name)
