from skgraph._version import __version__
from skgraph.graph import Graph, NodeSet
from skgraph.nodes import GCNRWClassifier, GPRGNNClassifier, NodeFeatureTransformer
