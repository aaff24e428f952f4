"""Walk profiles: counts of a graph's subtrees, walks and feature cells."""

from skgraph.kernels._profile._kernel import WalkProfileKernel
from skgraph.kernels._profile._vectorizer import WalkProfileVectorizer

__all__ = ["WalkProfileKernel", "WalkProfileVectorizer"]
