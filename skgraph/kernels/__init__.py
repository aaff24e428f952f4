"""Estimators whose samples are whole graphs."""

from skgraph.kernels._exact import RandomWalkKernel
from skgraph.kernels._features import KernelFeatures
from skgraph.kernels._gvoys import GVoysKernel
from skgraph.kernels._mcrw import MCRWKernel

__all__ = ["GVoysKernel", "KernelFeatures", "MCRWKernel", "RandomWalkKernel"]
