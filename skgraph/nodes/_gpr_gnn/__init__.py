"""The generalised PageRank graph neural network."""

from skgraph.nodes._gpr_gnn._classifier import GPRGNNClassifier

__all__ = ["GPRGNNClassifier"]
