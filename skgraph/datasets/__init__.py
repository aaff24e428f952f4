"""Standard data sets, TU-format files of your own, and generated graphs."""

from skgraph.datasets._generators import make_csbm, make_graphs
from skgraph.datasets._nodes import fetch_nodes
from skgraph.datasets._tu import fetch_tu, load_tu

__all__ = ["fetch_nodes", "fetch_tu", "load_tu", "make_csbm", "make_graphs"]
