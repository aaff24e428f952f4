"""Graph convolutional networks with random weights."""

from skgraph.nodes._gcn_rw._classifier import GCNRWClassifier

__all__ = ["GCNRWClassifier"]
