"""The experiments behind the command line, as plain functions that return records."""

from skgraph.experiments import tu
from skgraph.experiments.comparison import compare, measure_budget
from skgraph.experiments.demo import run_demo
from skgraph.experiments.methods import ESTIMATORS, LARGE_GRAPH, METHODS, PROFILE, SOLVERS, Settings
from skgraph.experiments.nodes import TABLES, node_rows

__all__ = [
    "ESTIMATORS",
    "LARGE_GRAPH",
    "METHODS",
    "PROFILE",
    "SOLVERS",
    "TABLES",
    "Settings",
    "compare",
    "measure_budget",
    "node_rows",
    "run_demo",
    "tu",
]
