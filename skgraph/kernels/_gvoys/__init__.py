"""The Graph Voyagers kernel."""

from skgraph.kernels._gvoys._kernel import GVoysKernel

__all__ = ["GVoysKernel"]
