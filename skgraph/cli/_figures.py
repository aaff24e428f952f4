"""What --plot draws. Each function fills a matplotlib figure from results by title."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from skgraph._typing import Record
from skgraph.cli._tables import look_up
from skgraph.experiments import METHODS, SOLVERS

ERROR = "errors.relative_frobenius"
ERROR_TITLE = "Relative Frobenius error"


def _style(method: str) -> Record:
    if method not in METHODS:
        return {"color": "black", "marker": "D", "label": method}
    marker = "s" if method in SOLVERS else "o"
    return {"color": f"C{METHODS[::-1].index(method)}", "marker": marker, "label": method}


def _panels(figure: Any, count: int, height: float = 3.8) -> list[Any]:
    n_columns = min(count, 2 if count == 4 else 3)
    n_rows = math.ceil(count / n_columns)
    figure.set_size_inches(1.5 + 4.5 * n_columns, height * n_rows)
    return [figure.add_subplot(n_rows, n_columns, index + 1) for index in range(count)]


def _legend(figure: Any) -> None:
    entries: Record = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    if entries:
        figure.legend(entries.values(), entries.keys(), loc="outside right upper")


def error_against_time(figure: Any, results: dict[str, Record]) -> None:
    for ax, (title, result) in zip(_panels(figure, len(results)), results.items(), strict=True):
        ax.set(xscale="log", yscale="log", xlabel="Seconds", ylabel=ERROR_TITLE)
        ax.set_title(f"{title} (reference: {result['reference'] or 'none'})")
        ax.grid(alpha=0.3)
        for method, record in result["methods"].items():
            if error := look_up(record, ERROR):
                ax.plot(record["seconds"], error, linestyle="", markersize=8, **_style(method))
            elif "seconds" in record:  # No error, or none known, fits on a logarithmic axis.
                ax.axvline(record["seconds"], linestyle=":", **_style(method) | {"marker": ""})
    _legend(figure)


def growth(figure: Any, results: list[Record]) -> None:
    sizes = [result["max_nodes"] for result in results]
    for ax, path, title in zip(
        _panels(figure, 2), (ERROR, "seconds"), (ERROR_TITLE, "Seconds"), strict=True
    ):
        ax.set(xscale="log", yscale="log", xlabel="Nodes in each graph", ylabel=title)
        ax.grid(alpha=0.3)
        for method in results[0]["methods"]:
            values = [look_up(result["methods"][method], path) or np.nan for result in results]
            if not np.isnan(values).all():
                ax.plot(sizes, values, **_style(method))
    _legend(figure)


def scores(keys: Sequence[str], figure: Any, results: dict[str, Record]) -> None:
    for ax, (title, result) in zip(_panels(figure, len(results)), results.items(), strict=True):
        rows = {name: record for name, record in result["methods"].items() if keys[0] in record}
        if "baseline" in result:
            rows["(mean of y)"] = result["baseline"]
        places = np.arange(len(rows))
        for offset, key in zip((-0.2, 0.2), keys, strict=True):
            bars = ax.barh(
                places + offset, [row[key] for row in rows.values()], 0.4, label=key.upper()
            )
            ax.bar_label(bars, fmt="%.3g", padding=2)
        ax.set(title=title, yticks=places, yticklabels=list(rows), xlabel=", ".join(keys).upper())
        ax.margins(x=0.25)
        ax.invert_yaxis()
    _legend(figure)


def node_accuracies(figure: Any, results: dict[str, list[Record]]) -> None:
    for ax, (title, rows) in zip(_panels(figure, len(results), 2.6), results.items(), strict=True):
        places = np.arange(len(rows))
        means, widths = (
            [row["mean"] for row in rows],
            [row["half_interval_95"] or 0 for row in rows],
        )
        ax.errorbar(means, places, xerr=widths, fmt="o", capsize=3, label="Mean, 95% interval")
        published = [row["published"] or np.nan for row in rows]
        ax.plot(published, places, "x", color="C3", markersize=8, label="Published")
        names = [f"{row['model']}\n{row['protocol']}" for row in rows]
        ax.set(title=title, xlabel=f"{rows[0]['scoring']} %", ylim=(len(rows) - 0.5, -0.5))
        ax.set_yticks(places, names, fontsize="small")
        ax.grid(axis="x", alpha=0.3)
    _legend(figure)
