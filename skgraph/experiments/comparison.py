"""Methods against a reference, by the rules of the published benchmark."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from skgraph._typing import Array, Record
from skgraph.experiments.methods import LARGE_GRAPH, PROFILE, Settings, reason_to_skip, run_methods
from skgraph.experiments.metrics import gram_errors
from skgraph.graph import Graph

# In order of preference.
REFERENCES = ("direct", "series", "cg", "gmres", "fixed_point")


def describe(graphs: Sequence[Graph], settings: Settings) -> Record:
    return {
        "n_graphs": len(graphs),
        "max_nodes": max(graph.n_nodes for graph in graphs),
        "seed": settings.seed,
        "lambda": settings.lmbd,
        "edge_labels": bool(settings.labeled),
        "node_labels": bool(settings.node_labels),
    }


def _published_skip(method: str, settings: Settings, largest: int) -> str | None:
    if method == "series" and settings.any_labels:
        return "runs here only without labels"
    return reason_to_skip(method, settings, largest)


def compare(
    graphs: Sequence[Graph], settings: Settings, score: Callable[[Array], Record] = lambda gram: {}
) -> tuple[Record, dict[str, Array]]:
    """Run the methods, and measure each raw Gram against the reference's."""
    result = describe(graphs, settings)
    candidates: Sequence[str] = REFERENCES
    has_errors = set(settings.methods) != {PROFILE}
    if has_errors and settings.kind == "geom" and result["max_nodes"] >= LARGE_GRAPH:
        candidates, settings = ["cg"], replace(settings, methods=[*settings.methods, "cg"])
    records, grams = run_methods(graphs, settings, score, _published_skip)
    reference = next((method for method in candidates if method in grams), None)
    _add_errors(records, grams, reference)
    return result | {"reference": reference, "methods": records}, grams


def _add_errors(records: dict[str, Record], grams: dict[str, Array], reference: str | None) -> None:
    for method, record in records.items():
        record["errors"] = None
        if reference is not None and method in grams and method != PROFILE:
            record["errors"] = gram_errors(grams[method], grams[reference])


def measure_budget(graphs: Sequence[Graph], settings: Settings, n_repeats: int) -> Record:
    """Each method's mean error and median time over the seeds from `settings.seed` on."""
    runs = []
    for seed in range(settings.seed, settings.seed + n_repeats):
        records, grams = run_methods(
            graphs, replace(settings, seed=seed, methods=[*settings.methods, "series"])
        )
        _add_errors(records, grams, "series" if "series" in grams else None)
        runs.append(records)
    summaries = {}
    for method in runs[0]:
        repeats = [run[method] for run in runs]
        summary: Record = next((dict(r) for r in repeats if r["status"] != "ok"), {"status": "ok"})
        if summary["status"] == "ok":
            errors = [r["errors"]["relative_frobenius"] for r in repeats if r["errors"]]
            summary["errors"] = {"relative_frobenius": float(np.mean(errors))} if errors else None
            summary["seconds"] = float(np.median([r["seconds"] for r in repeats]))
        summaries[method] = summary | {"repeats": repeats}
    return describe(graphs, settings) | {"reference": "series", "methods": summaries}
