"""The Monte Carlo random-walk kernel, with its two samplers."""

from skgraph.kernels._mcrw._kernel import MCRWKernel
from skgraph.kernels._mcrw._shared_sampler import PROPOSALS

__all__ = ["PROPOSALS", "MCRWKernel"]
