"""Finding and parsing the text files of a TU data set."""

from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from zipfile import ZipFile

import numpy as np

from skgraph._typing import Array
from skgraph.datasets._files import check_unpacked_size, reading

PARTS = (
    "A",
    "graph_indicator",
    "graph_labels",
    "graph_attributes",
    "node_labels",
    "node_attributes",
    "edge_labels",
)


class Table(NamedTuple):
    """The numbers of one file, a row for each line."""

    name: str
    values: Array

    def refuse(self, rows: Any, problem: str) -> None:
        """Raise for the first row that the mask marks."""
        if rows.any():
            raise ValueError(f"{self.name}, line {rows.argmax() + 1}: {problem}.")

    def integers(self, n_columns: int | None = None) -> Array:
        values = self.values
        if n_columns is not None:
            self.refuse(
                np.array([len(values) and values.shape[1] != n_columns]),
                f"expected {n_columns} comma-separated value(s), found {values.shape[1]}",
            )
            values = values.reshape(-1, n_columns)
        whole = (values == values.round()) & (np.abs(values) < 2**53)
        self.refuse(~whole.all(axis=1), "expected whole numbers of at most 15 digits")
        return values.astype(np.int64)

    def expect_rows(self, count: int, what: str) -> "Table":
        if len(self.values) != count:
            raise ValueError(
                f"{self.name} has {len(self.values)} lines for {count} {what}. One of the "
                "files is truncated or from another data set; restore it."
            )
        return self


def read_tables(path: Path) -> dict[str, Table]:
    """The tables of the one data set in a folder or a zip archive, by part."""
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist. Give a TU folder or a zip archive.")
    if path.is_dir():
        names = [file.relative_to(path).as_posix() for file in path.rglob("*.txt")]
        members = _select(names, path)
        contents = {part: (path / name).read_bytes() for part, name in members.items()}
    else:
        with reading(path):
            archive = ZipFile(path)
        with archive:
            members = _select(archive.namelist(), path)
            with reading(path):
                check_unpacked_size(path, map(archive.getinfo, members.values()))
                contents = {part: archive.read(name) for part, name in members.items()}
    return {part: _parse(f"{path}/{members[part]}", data) for part, data in contents.items()}


def _select(names: list[str], path: Path) -> dict[str, str]:
    suffix = "_graph_indicator.txt"
    prefixes = [
        name.removesuffix(suffix)
        for name in sorted(names)
        # macOS and editors leave hidden copies beside the real files.
        if name.endswith(suffix) and not any(p.startswith(".") for p in PurePosixPath(name).parts)
    ]
    if len(prefixes) != 1:
        found = ", ".join(prefixes) or "none"
        raise ValueError(f"{path} must hold exactly one NAME{suffix}; found {found}.")
    members = {part: f"{prefixes[0]}_{part}.txt" for part in PARTS}
    if members["A"] not in names:
        raise ValueError(f"{path} lacks {members['A']}, the list of edges.")
    return {part: name for part, name in members.items() if name in names}


def _parse(name: str, data: bytes) -> Table:
    try:
        lines = data.decode("utf-8-sig").rstrip().splitlines()
    except UnicodeDecodeError as error:
        raise ValueError(f"{name} is not UTF-8 text ({error}); save it as UTF-8.") from None
    if not lines:
        return Table(name, np.zeros((0, 1)))
    values = _numbers(lines)
    if values is None:
        line = _first_bad_line(lines)
        raise ValueError(
            f"{name}, line {line + 1}: cannot read {lines[line][:60]!r}. Every line needs the "
            "same count of comma-separated numbers."
        )
    table = Table(name, values)
    table.refuse(~np.isfinite(values).all(axis=1), "NaN or infinity; fill it in")
    return table


def _numbers(lines: list[str]) -> Array | None:
    # Lines pair up across files, so skipping a blank one would shift all that follow.
    if "" in lines:
        return None
    try:
        return np.loadtxt(lines, delimiter=",", comments=None, ndmin=2)
    except ValueError:
        return None


def _first_bad_line(lines: list[str]) -> int:
    """Bisect with the parser itself, whose own messages count rows inconsistently."""
    good, bad = 0, len(lines)
    while bad - good > 1:
        middle = (good + bad) // 2
        if _numbers(lines[:1] + lines[good:middle]) is None:
            bad = middle
        else:
            good = middle
    return good
