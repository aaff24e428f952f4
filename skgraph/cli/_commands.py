"""Each command: check every input, run the experiment, then print and save."""

import pickle
import sys
import time
import warnings
from argparse import Namespace
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from skgraph._typing import Array, Record
from skgraph.cli import _figures, _tables
from skgraph.cli._files import write_whole
from skgraph.cli._output import Output
from skgraph.datasets import fetch_nodes, make_graphs
from skgraph.experiments import TABLES, Settings, compare, measure_budget, node_rows, run_demo, tu


def _settings(arguments: Namespace) -> Settings:
    if arguments.kind == "geom" and arguments.lambda_mode == "fixed" and arguments.lmbd >= 1:
        raise ValueError(f"--lmbd must be below 1 for --kind geom; got {arguments.lmbd:g}.")
    names = [field.name for field in fields(Settings) if field.name != "progress"]
    return Settings(
        **{name: getattr(arguments, name) for name in names}, progress=sys.stderr.isatty()
    )


def _exit_code(results: Iterable[Record]) -> int:
    records = [record for result in results for record in result["methods"].values()]
    return int(any(record["status"] == "failed" for record in records))


def demo(arguments: Namespace) -> int:
    print("Nested cross-validation on generated data. The first run also compiles.", flush=True)
    records = list(tqdm(run_demo(), total=4, unit="estimator", leave=False, disable=None))
    print(f"\n{_tables.format_table(records, _tables.DEMO)}\n")
    print("No steps: the same estimator with decay=0 or n_hops=0, which follows no edge.")
    return 0


def _generate(arguments: Namespace, n_nodes: int) -> tuple[Any, Record]:
    start = time.perf_counter()
    graphs = make_graphs(
        arguments.n_graphs,
        n_nodes,
        **{name: getattr(arguments, name) for name in ("graph_type", "p_er", "ba_m", "ws_k")},
        n_edge_labels=arguments.n_labels if arguments.labeled else 0,
        random_state=arguments.graph_seed,
    )
    return graphs, {"preparation_seconds": time.perf_counter() - start}


def synthetic(arguments: Namespace) -> int:
    settings, output = _settings(arguments), Output(arguments)
    if arguments.mc_budget_mode == "per-node":
        settings = replace(settings, n_samples_mc=settings.n_samples_mc * arguments.n_nodes)
    path = output.claim_results(arguments.seed)
    grams_path = output.claim(path.with_suffix(".pkl")) if arguments.save_grams else None
    graphs, timing = _generate(arguments, arguments.n_nodes)
    result, grams = compare(graphs, settings.fitted_to(graphs))
    if grams_path:
        write_whole(grams_path, partial(pickle.dump, grams))
    output.write_results(path, timing | result)
    print(f"{_tables.format_methods(arguments.graph_type, result)}\nResults: {path}")
    output.finish(_figures.error_against_time, {arguments.graph_type: result})
    return _exit_code([result])


def budget(arguments: Namespace) -> int:
    settings, output = _settings(arguments), Output(arguments)
    path, results = output.claim_results(arguments.seed), []
    for graphs, timing in [_generate(arguments, size) for size in sorted(set(arguments.n_nodes))]:
        measure = partial(measure_budget, graphs, settings.fitted_to(graphs), arguments.n_repeats)
        results.append(timing | output.checkpoint.row(str(graphs[0].n_nodes), measure))
        output.write_results(path, {"sizes": results})
        print(f"{_tables.format_methods(arguments.graph_type, results[-1])}\n", flush=True)
        if arguments.fail_fast and _exit_code(results):
            break
    print(f"Results: {path}")
    output.finish(_figures.growth, results)
    return _exit_code(results)


def _run_on_tu(
    arguments: Namespace,
    target: str | None,
    run: Callable[[tu.Task], tuple[Record, dict[str, Array]]],
    draw: Callable[[Any, Any], None],
) -> int:
    """`target` is what the graphs must have: "classes", "numbers" or nothing."""
    settings, output = _settings(arguments), Output(arguments)
    if len(set(arguments.datasets)) < len(arguments.datasets):
        raise ValueError("--datasets names a data set twice.")
    limits = arguments.max_nodes_per_graph, arguments.max_graphs
    tasks = [
        tu.load_task(name, arguments.root_dir, *limits, target, replace(settings, seed=seed))
        for seed, name in enumerate(arguments.datasets, arguments.seed)
    ]
    paths = [output.claim_results(task.settings.seed, task.name) for task in tasks]

    def run_and_save(task: tu.Task, path: Path) -> Record:
        result, grams = run(task)
        for method, gram in grams.items() if arguments.save_grams else ():
            arrays: Record = {"raw": gram, "indices": task.indices, "y": task.y}
            save = partial(np.savez_compressed, **arrays)
            write_whole(path.with_name(f"{path.stem}_{method}.npz"), save)
        return result

    results = {}
    for task, path in zip(tasks, paths, strict=True):
        for wanted, kind in (("labeled", "edge"), ("node_labels", "node")):
            if getattr(settings, wanted) and not getattr(task.settings, wanted):
                warnings.warn(
                    f"{task.name} has no {kind} labels, so it runs without.", stacklevel=1
                )
        # The data are part of the key, since a user may mend the files between two tries.
        key = f"{task.name} {task.content_hash()}"
        result = results[task.name] = output.checkpoint.row(key, partial(run_and_save, task, path))
        output.write_results(path, task.describe() | result)
        print(f"{_tables.format_methods(task.name, result)}\nResults: {path}\n", flush=True)
        if arguments.fail_fast and _exit_code([result]):
            break
    output.finish(draw, results)
    return _exit_code(results.values())


def _pick(arguments: Namespace, *names: str) -> Record:
    return {"normalize": not arguments.no_normalize} | {
        name: getattr(arguments, name) for name in names
    }


def classify(arguments: Namespace) -> int:
    names = "c_values", "n_splits", "inner_splits", "n_repeats", "skip_svm", "check_psd"
    run = partial(tu.classify, **_pick(arguments, *names))
    target = None if arguments.skip_svm else "classes"
    return _run_on_tu(arguments, target, run, _figures.error_against_time)


def cluster(arguments: Namespace) -> int:
    run = partial(tu.cluster, **_pick(arguments, "n_clusters", "n_init"))
    return _run_on_tu(arguments, "classes", run, partial(_figures.scores, ["nmi", "ari"]))


def regress(arguments: Namespace) -> int:
    run = partial(tu.regress, **_pick(arguments, "noise_values", "n_splits", "inner_splits"))
    return _run_on_tu(arguments, "numbers", run, partial(_figures.scores, ["rmse", "mae"]))


def nodes(arguments: Namespace) -> int:
    tables = [table for table in TABLES if table in arguments.tables]
    if arguments.datasets is None:
        arguments.datasets = [n for table in tables for n in TABLES[table] if n != "pubmed"]
    names = arguments.datasets = list(dict.fromkeys(arguments.datasets))
    work = [(table, name) for table in tables for name in names if name in TABLES[table]]
    if not work:
        raise ValueError(f"That table has only {', '.join(TABLES[tables[0]])}; name one of them.")
    if unused := [name for name in names if all(name != used for _, used in work)]:
        warnings.warn(f"No chosen table has {', '.join(unused)}; see --tables.", stacklevel=1)
    output = Output(arguments)
    data = {
        name: fetch_nodes(name, data_home=arguments.data_home)
        for name in dict.fromkeys(n for _, n in work)
    }
    path = output.claim_results(arguments.seed)
    results: dict[str, list[Record]] = {}
    options = {name: getattr(arguments, name) for name in ("n_splits", "seed", "n_jobs")}
    for table, name in work:
        rows = results[f"{name}, {table.upper().replace('_', '-')} table"] = []
        jobs = node_rows(table, name, data[name], **options, progress=sys.stderr.isatty())
        for number, measure in enumerate(jobs):
            rows.append(output.checkpoint.row(f"{table} {name} {number}", measure))
            output.write_results(path, {"rows": [row for part in results.values() for row in part]})
        print(f"{_tables.format_table(rows, _tables.NODES)}\n", flush=True)
    print(f"Results: {path}")
    output.finish(_figures.node_accuracies, results)
    return 0


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "demo": demo,
    "synthetic": synthetic,
    "tu": classify,
    "budget": budget,
    "cluster": cluster,
    "regress": regress,
    "nodes": nodes,
}
