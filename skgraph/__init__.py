"""Graph learning as ordinary scikit-learn estimators.

The public names are those below, and those of `skgraph.datasets`, `skgraph.model_selection`
and `skgraph.plot`. Every other module is private.
"""

from skgraph._version import __version__ as __version__
from skgraph.graph import Graph, NodeSet
from skgraph.kernels import (
    GVoysKernel,
    KernelFeatures,
    MCRWKernel,
    RandomWalkKernel,
    WalkProfileKernel,
    WalkProfileVectorizer,
)
from skgraph.nodes import (
    GCNRWClassifier,
    GPRGNNClassifier,
    NeighborhoodFeatures,
    NodeFeatureTransformer,
    StackedGCNRWClassifier,
    StackedGCNRWRegressor,
)

__all__ = [
    "GCNRWClassifier",
    "GPRGNNClassifier",
    "GVoysKernel",
    "Graph",
    "KernelFeatures",
    "MCRWKernel",
    "NeighborhoodFeatures",
    "NodeFeatureTransformer",
    "NodeSet",
    "RandomWalkKernel",
    "StackedGCNRWClassifier",
    "StackedGCNRWRegressor",
    "WalkProfileKernel",
    "WalkProfileVectorizer",
]
