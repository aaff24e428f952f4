"""Estimators whose samples are whole graphs."""

from skgraph.kernels._common import KINDS
from skgraph.kernels._exact import EXPONENTIAL_SOLVERS, RandomWalkKernel
from skgraph.kernels._features import KernelFeatures
from skgraph.kernels._gvoys import GVoysKernel
from skgraph.kernels._mcrw import PROPOSALS, MCRWKernel
from skgraph.kernels._profile import WalkProfileKernel, WalkProfileVectorizer

__all__ = [
    "EXPONENTIAL_SOLVERS",
    "KINDS",
    "PROPOSALS",
    "GVoysKernel",
    "KernelFeatures",
    "MCRWKernel",
    "RandomWalkKernel",
    "WalkProfileKernel",
    "WalkProfileVectorizer",
]
