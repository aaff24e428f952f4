"""Standard data sets, TU-format files of your own, and generated graphs."""

from skgraph.datasets._generators import GRAPH_TYPES as GRAPH_TYPES
from skgraph.datasets._generators import make_csbm, make_graphs
from skgraph.datasets._nodes import fetch_nodes
from skgraph.datasets._tu import check_tu_name as check_tu_name
from skgraph.datasets._tu import fetch_tu, load_tu

# The public names. The others serve the command line.
__all__ = ["fetch_nodes", "fetch_tu", "load_tu", "make_csbm", "make_graphs"]
