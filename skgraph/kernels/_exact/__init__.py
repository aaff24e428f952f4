"""The exact random-walk kernel, with its solvers."""

from skgraph.kernels._exact._kernel import EXPONENTIAL_SOLVERS, RandomWalkKernel

__all__ = ["EXPONENTIAL_SOLVERS", "RandomWalkKernel"]
