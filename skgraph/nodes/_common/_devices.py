"""Where a fit's arrays live: in numpy on the CPU, or in torch on any of its devices.

The mathematics is written once, over the operators that both libraries share. These classes
supply the rest, which is moving and casting arrays, sparse products and dropout.
"""

import math
import warnings
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy import linalg

from skgraph._checks import import_optional
from skgraph._typing import Array
from skgraph.nodes._common._products import csr_product, empty_aligned, multiply_into, pad_columns


class NumpyDevice:
    xp: Any = np

    def __init__(self, n_jobs: int | None = 1) -> None:
        self._n_jobs = n_jobs

    def put(self, array: Any, dtype: Any = None) -> Any:
        """An array of either library on this device, with a numpy `dtype`; copied if need be."""
        return np.asarray(array, dtype)

    def empty(self, shape: tuple[int, ...], dtype: Any) -> Any:
        return np.empty(shape, dtype)

    def pad(self, dense: Any) -> Any:
        """Add any columns of zeros that `multiply` would otherwise add at each call."""
        return pad_columns(dense)

    def cholesky(self, gram: Any, alpha: float) -> Any:
        """The lower factor of gram + alpha I, or None if rounding has made that indefinite."""
        shifted = gram.copy().T  # LAPACK's order, which for a symmetric matrix changes nothing
        shifted[np.diag_indices(len(gram))] += alpha
        try:
            return linalg.cho_factor(shifted, True, overwrite_a=True, check_finite=False)[0]
        except linalg.LinAlgError:
            return None

    def cholesky_solve(self, factor: Any, right: Any) -> Any:
        return linalg.cho_solve((factor, True), right, check_finite=False)

    def draw_kept(self, rng: np.random.Generator, shape: tuple[int, ...], dropped: int) -> Any:
        """A mask whose entries are False with the chance `dropped` / 2¹⁶."""
        size = math.prod(shape)
        if dropped == 2**15:  # The default needs one random bit for each entry, not sixteen.
            bits = np.unpackbits(rng.bit_generator.random_raw(size // 64 + 1).view(np.uint8))
            return bits[:size].view(bool).reshape(shape)
        draws = rng.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size]
        return (draws >= dropped).reshape(shape)

    def fetch(self, array: Any) -> Array:
        return np.array(array)

    def multiply(self, pattern: tuple[Any, Any], values: Any, dense: Any) -> Any:
        """The CSR matrix with that (indptr, indices) and `values`, times `dense`."""
        return csr_product(*pattern, values, dense, self._n_jobs)

    def powers(self, pattern: tuple[Any, Any], values: Any, dense: Any, n_hops: int) -> Any:
        """The stack of M^k times `dense`, for k from 0; its last axis may be padded with zeros."""
        first = pad_columns(dense)
        stack = empty_aligned((n_hops + 1, *first.shape), dense.dtype)
        stack[0] = first
        for hop in range(n_hops):
            multiply_into(*pattern, values, stack[hop], stack[hop + 1])
        return stack

    def put_sparse(self, matrix: sp.csr_array, dtype: Any = None) -> tuple[tuple[Any, Any], Any]:
        """The pattern and the values of a CSR matrix."""
        return (self.put(matrix.indptr), self.put(matrix.indices)), self.put(matrix.data, dtype)


class TorchDevice(NumpyDevice):
    def __init__(self, name: Any) -> None:
        self.xp = import_optional("torch", "gpu", f"device={name!r}")
        try:
            self._device = self.xp.device(name)
            if self._device.type not in ("cpu", "cuda"):
                raise RuntimeError("only 'cuda' has the sparse and float64 products that it needs")
            self.xp.zeros(1, device=self._device)
        except (RuntimeError, AssertionError, TypeError, ImportError) as error:
            reason = str(error).splitlines()[0]
            raise ValueError(
                f"device={name!r} is not available ({reason}). Use device='cpu', or a machine "
                "with a GPU and a build of torch for it."
            ) from error

    def pad(self, dense: Any) -> Any:
        return dense

    def cholesky(self, gram: Any, alpha: float) -> Any:
        shifted = gram.clone()
        shifted.diagonal().add_(alpha)
        factor, failure = self.xp.linalg.cholesky_ex(shifted)
        return None if failure else factor

    def cholesky_solve(self, factor: Any, right: Any) -> Any:
        return self.xp.cholesky_solve(right, factor)

    def _dtype(self, dtype: Any) -> Any:
        return None if dtype is None else getattr(self.xp, np.dtype(dtype).name)

    def put(self, array: Any, dtype: Any = None) -> Any:
        if isinstance(array, self.xp.Tensor):
            return array.to(self._device, self._dtype(dtype))
        # torch refuses negative strides.
        return self.xp.tensor(np.ascontiguousarray(array, dtype), device=self._device)

    def empty(self, shape: tuple[int, ...], dtype: Any) -> Any:
        return self.xp.empty(shape, dtype=self._dtype(dtype), device=self._device)

    def draw_kept(self, rng: np.random.Generator, shape: tuple[int, ...], dropped: int) -> Any:
        """Drawn on the device, since copying a mask takes longer than the epoch that uses it."""
        generator = self.xp.Generator(self._device).manual_seed(int(rng.integers(2**63)))
        return self.empty(shape, bool).bernoulli_(1 - dropped / 2**16, generator=generator)

    def fetch(self, array: Any) -> Array:
        return array.cpu().numpy().copy()

    def multiply(self, pattern: tuple[Any, Any], values: Any, dense: Any) -> Any:
        shape = (len(pattern[0]) - 1, len(dense))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse (CSR tensor support|invariant checks)")
            matrix = self.xp.sparse_csr_tensor(*pattern, values, shape, check_invariants=False)
        return matrix @ dense.contiguous()

    def powers(self, pattern: tuple[Any, Any], values: Any, dense: Any, n_hops: int) -> Any:
        stack = [dense]
        for _ in range(n_hops):
            stack.append(self.multiply(pattern, values, stack[-1]))
        return self.xp.stack(stack)


def open_device(name: Any, n_jobs: int | None = 1) -> NumpyDevice:
    return NumpyDevice(n_jobs) if str(name) == "cpu" else TorchDevice(name)
