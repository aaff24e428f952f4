"""Graph convolutional networks with random weights."""

from skgraph.nodes._gcn_rw._classifier import GCNRWClassifier
from skgraph.nodes._gcn_rw._stacked_classifier import StackedGCNRWClassifier
from skgraph.nodes._gcn_rw._stacked_regressor import StackedGCNRWRegressor

__all__ = ["GCNRWClassifier", "StackedGCNRWClassifier", "StackedGCNRWRegressor"]
