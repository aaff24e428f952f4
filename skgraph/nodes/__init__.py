"""Estimators whose samples are the nodes of one graph."""

from skgraph.nodes._gcn_rw import GCNRWClassifier, StackedGCNRWClassifier, StackedGCNRWRegressor
from skgraph.nodes._gpr_gnn import GPRGNNClassifier
from skgraph.nodes._neighborhood import NeighborhoodFeatures
from skgraph.nodes._transformer import NodeFeatureTransformer

__all__ = [
    "GCNRWClassifier",
    "GPRGNNClassifier",
    "NeighborhoodFeatures",
    "NodeFeatureTransformer",
    "StackedGCNRWClassifier",
    "StackedGCNRWRegressor",
]
