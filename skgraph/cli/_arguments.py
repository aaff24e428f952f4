"""The commands and their flags."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from skgraph._version import __version__
from skgraph.cli._options import (
    COUNT,
    FOLDS,
    FRACTION,
    POSITIVE,
    SEED,
    SWITCH,
    WHOLE,
    WORKERS,
    Number,
    Parser,
)
from skgraph.datasets import GRAPH_TYPES
from skgraph.experiments import ESTIMATORS, LARGE_GRAPH, METHODS, PROFILE, TABLES
from skgraph.kernels import KINDS, PROPOSALS

PUBLISHED_METHODS = ["direct", "cg", "fixed_point", "series", "gvoys", "mc"]
TU_SETS = ["MUTAG", "ENZYMES", "NCI1", "PTC_MR", "DD", "PROTEINS", "AIDS"]
# Without labels the normalised kernel is constant, and nothing can be learned from it.
FOR_LEARNING: dict[str, Any] = {
    "methods": list(ESTIMATORS),
    "choices": [*METHODS, PROFILE],
    "labels": 1,
    "decay": 0.5,
    "diagonal": "biased",
}


def _kernel_flags(
    parser: Parser,
    n_samples_mc: int = 200,
    methods: list[str] = PUBLISHED_METHODS,
    labels: int = 0,
    decay: float = 0.1,
    boundary: str = "uniform",
    diagonal: str = "unbiased",
    choices: Sequence[str] = METHODS,
) -> None:
    add = parser.section("kernel")
    add("methods", methods, f"any of {', '.join(choices)}", choices=choices, metavar="NAME")
    add("kind", "geom", "weights of walk lengths", choices=KINDS)
    add("lmbd", decay, "the decay, lambda", type=Number(float, 0))
    add(
        "lambda-mode",
        "fixed",
        "'degree' is 1 / max(2, largest degree)^2",
        choices=["fixed", "degree"],
    )
    boundaries = ["uniform", "random", "normal", "degree"]
    add("u-w-distribution", boundary, "weights of first and last nodes", choices=boundaries)
    add("labeled", labels, "read edge labels", **SWITCH)
    add("node-labels", labels, "read node labels", **SWITCH)
    add("degree-labels", labels, "join degrees to the node labels", **SWITCH)
    add("wl-iterations", 0, "Weisfeiler-Lehman rounds", type=WHOLE)
    add("seed", 42, "seeds boundaries, estimators, subsets and folds", type=SEED)
    add("n-jobs", None, "threads for each Gram; -1 is all", type=WORKERS)
    add("fail-fast", False, "stop at the first method that fails")

    add = parser.section("exact solvers")
    add("solver-tol", 1e-10, "relative residual; absolute error for series", type=FRACTION)
    add("max-iter", 5000, "most iterations or terms", type=COUNT)
    add(
        "direct-max-nodes",
        LARGE_GRAPH,
        "skip direct from this size on",
        type=Number(int, 0, LARGE_GRAPH),
    )
    add("sylvester-max-nodes", 512, "skip sylvester from this size on", type=WHOLE)

    add = parser.section("sampling budgets")
    add("n-samples-mc", n_samples_mc, "MC features", type=COUNT)
    add("n-length-samples", None, "labelled mc: lengths, in place of the budget", type=COUNT)
    add("n-label-samples-per-length", 1, "labelled mc: words for each length", type=COUNT)
    add("n-walk-reps", 1, "labelled mc: walks for each word and replica", type=COUNT)
    add("q-sampling-kind", "uniform", "labelled mc: label proposal", choices=PROPOSALS)
    add(
        "mc-diagonal", diagonal, "'biased' is positive semidefinite", choices=["unbiased", "biased"]
    )
    add("n-samples-gvoys", 200, "GVoys components", type=COUNT)
    add("p-halt", 0.2, "GVoys halting chance", type=FRACTION)
    add("anchor-fraction", 1.0, "gvoys: share of anchor nodes", type=Number(float, 0, 1, "(]"))
    add("block-size", 64, "GVoys components computed together", type=COUNT)


def _generator_flags(parser: Parser, n_nodes: int | list[int]) -> Any:
    add = parser.section("graphs")
    add("n-graphs", 10, "number of graphs", type=COUNT)
    add("n-nodes", n_nodes, "nodes in each", type=Number(int, 2))
    add("graph-type", "er", "generator", choices=GRAPH_TYPES)
    add("graph-seed", 0, "graph i has this seed plus i", type=SEED)
    add("p-er", None, "er: edge chance (default: 2 / nodes)", type=Number(float, 0, 1))
    add("ba-m", None, "ba: edges of a new node (default: nodes / 20)", type=COUNT)
    add("ws-k", None, "ws: even ring degree (default: nodes / 10)", type=WHOLE)
    add("n-labels", 3, "edge labels, with --labeled", type=COUNT)
    return add


def _tu_flags(parser: Parser, datasets: list[str]) -> Any:
    add = parser.section("data and scoring")
    add("datasets", datasets, "TU names, or folders in --root-dir", metavar="NAME")
    add("root-dir", Path("tu_datasets"), "where data sets lie or are downloaded to", type=Path)
    add("max-graphs", None, "size of a random subset", type=COUNT)
    add("max-nodes-per-graph", None, "leave out larger graphs first", type=COUNT)
    add("no-normalize", False, "learn from the raw Gram")
    return add


def _fold_flags(add: Any) -> None:
    add("n-splits", 5, "outer folds", type=FOLDS)
    add("inner-splits", 3, "inner folds", type=FOLDS)


def _output_flags(parser: Parser, folder: str, one_file: bool, grams: bool) -> None:
    add = parser.section("output")
    add("output-dir", Path("results_v2", folder), "folder of the results", type=Path)
    add("experiment-name", "run", "start of the file names", metavar="NAME")
    if one_file:
        add("output", None, "the JSON file, in place of a generated name", type=Path)
    if grams:
        add("save-grams", False, "also save the raw Gram matrices")
    add("plot", None, "draw the result into this PNG, PDF or SVG file", type=Path, metavar="FILE")
    add("overwrite", False, "replace files that exist")


def build_parser() -> Parser:
    root = Parser(prog="skgraph", description="Run skgraph's demo and experiments.")
    root.add_argument("--version", action="version", version=f"skgraph {__version__}")
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str) -> Parser:
        return commands.add_parser(name, help=text, description=text, usage="%(prog)s [flags]")

    command("demo", "Tune and score the estimators on generated data.")

    parser = command("synthetic", "Compare kernel methods on random graphs.")
    add = _generator_flags(parser, 128)
    modes = ["per-node", "total"]
    add(
        "mc-budget-mode",
        "per-node",
        "'per-node' multiplies the MC budget by --n-nodes",
        choices=modes,
    )
    _kernel_flags(parser, n_samples_mc=100)
    _output_flags(parser, "synthetic", one_file=True, grams=True)

    parser = command("tu", "Compare kernel methods, and their SVMs, on TU data sets.")
    add = _tu_flags(parser, TU_SETS)
    _fold_flags(add)
    add("n-repeats", 1, "repeats of the outer folds", type=COUNT)
    add("c-values", [0.001, 0.01, 0.1, 1, 10, 100], "candidates for C", type=POSITIVE)
    add("skip-svm", False, "measure only error and time")
    add("check-psd", False, "record the raw Gram's negative eigenvalues")
    _kernel_flags(parser, choices=[*METHODS, PROFILE])
    _output_flags(parser, "tu_benchmark", one_file=False, grams=True)

    parser = command("budget", "Measure the error and time of a fixed budget as graphs grow.")
    add = _generator_flags(parser, [16, 64, 256, 1024, 4096])
    add("n-repeats", 3, "seeds to average over", type=COUNT)
    _kernel_flags(parser, methods=list(ESTIMATORS), decay=0.5, boundary="random")
    _output_flags(parser, "budget", one_file=True, grams=False)

    parser = command("cluster", "Score kernel k-means against the classes, by NMI and ARI.")
    add = _tu_flags(parser, ["MUTAG"])
    add("n-clusters", None, "clusters (default: as many as classes)", type=FOLDS)
    add("n-init", 10, "starts of k-means", type=COUNT)
    _kernel_flags(parser, **FOR_LEARNING)
    _output_flags(parser, "cluster", one_file=False, grams=True)

    parser = command("regress", "Score the Gaussian-process mean, by RMSE and MAE.")
    add = _tu_flags(parser, ["ZINC12k_test"])
    _fold_flags(add)
    add("noise-values", [0.001, 0.01, 0.1, 1], "candidate noise variances", type=POSITIVE)
    _kernel_flags(parser, **FOR_LEARNING)
    _output_flags(parser, "regress", one_file=False, grams=True)

    parser = command("nodes", "Measure the tables of GCN-RW, GPR-GNN and the stack.")
    add = parser.section("tables")
    add("tables", ["gcn_rw", "gpr_gnn"], "these, and stack", choices=list(TABLES), metavar="NAME")
    names = list(dict.fromkeys(name for table in TABLES.values() for name in table))
    text = f"any of {', '.join(names)} (default: those of the tables, but pubmed)"
    add("datasets", None, text, choices=names, metavar="NAME", nargs="+")
    add("data-home", None, "the data folder (default: $SKGRAPH_DATA)", type=Path)
    add("n-splits", None, "splits (default: 3 to 20, by table and set)", type=COUNT)
    add("seed", 0, "seeds splits and models", type=SEED)
    add("n-jobs", None, "splits to run at once; -1 is all cores", type=WORKERS)
    _output_flags(parser, "nodes", one_file=True, grams=False)
    return root
