"""Records as text tables."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from skgraph._typing import Record


class Column(NamedTuple):
    title: str
    path: str  # keys into the record, joined by dots
    style: str = ""  # the format of a number; text has none


def look_up(record: Any, path: str) -> Any:
    for key in path.split("."):
        record = record.get(key) if record else None
    return record


def format_table(records: Sequence[Record], columns: Sequence[Column]) -> str:
    """Text is aligned left and numbers right. A column without any value is left out."""
    cells = []
    for title, path, style in columns:
        values = [look_up(record, path) for record in records]
        if any(value is not None for value in values):
            texts = [title, *("-" if value is None else format(value, style) for value in values)]
            width = max(map(len, texts))
            cells.append([text.rjust(width) if style else text.ljust(width) for text in texts])
    return "\n".join("  ".join(row).rstrip() for row in zip(*cells, strict=True))


DEMO = [
    Column("Estimator", "estimator"),
    Column("Task", "task"),
    Column("Accuracy %", "accuracy", ".1f"),
    Column("No steps %", "control", ".1f"),
    Column("Majority %", "majority", ".1f"),
    Column("Seconds", "seconds", ".1f"),
]
METHODS = [
    Column("Method", "method"),
    Column("Status", "status"),
    Column("Seconds", "seconds", ".4f"),
    Column("Rel. error", "errors.relative_frobenius", ".1e"),
    Column("Diagonal", "errors.diagonal.mean_relative", ".1e"),
    Column("Off-diagonal", "errors.off_diagonal.mean_relative", ".1e"),
    Column("Min. eigenvalue", "psd.min_eigenvalue", ".1e"),
    Column("SVM %", "svm.mean", ".1f"),
    Column("SD", "svm.std", ".1f"),
    Column("NMI", "nmi", ".3f"),
    Column("ARI", "ari", ".3f"),
    Column("RMSE", "rmse", ".4g"),
    Column("MAE", "mae", ".4g"),
]
NODES = [
    Column("Data set", "dataset"),
    Column("Split", "protocol"),
    Column("Model", "model"),
    Column("Score", "scoring"),
    Column("Mean %", "mean", ".2f"),
    Column("95% interval +/-", "half_interval_95", ".2f"),
    Column("Published %", "published", ".2f"),
]


def format_methods(title: str, result: Record) -> str:
    heading = (
        f"{title}: {result['n_graphs']} graphs of up to {result['max_nodes']} nodes, "
        f"lambda {result['lambda']:g}"
    )
    if "reference" in result:
        heading += f", reference {result['reference'] or 'none'}"
    rows = [record | {"method": method} for method, record in result["methods"].items()]
    notes = [f"{row['method']} {row['status']}: {row['reason']}" for row in rows if "reason" in row]
    if "baseline" in result:
        rows.append(result["baseline"] | {"method": "(mean of y)"})
    return "\n".join([heading, format_table(rows, METHODS), *notes])
