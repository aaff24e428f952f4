"""Finding and parsing the text files of a TU data set."""

import re
import warnings
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from zipfile import ZipFile

import numpy as np

from skgraph._typing import Array
from skgraph.datasets._files import check_unpacked_size, reading
from skgraph.graph import Labels, encode_labels, encode_rows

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
    """The numbers of one file, a row for each line. NaN fills out a shorter line of labels."""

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

    def labels(self) -> Labels:
        """A label for each line: its number, or the tuple of several."""
        present = ~np.isnan(self.values)
        numbers = self._replace(values=np.where(present, self.values, 0)).integers()
        if present.all():
            return encode_rows(numbers)
        rows = [row[kept].tolist() for row, kept in zip(numbers, present, strict=True)]
        return encode_labels([row if len(row) > 1 else row[0] for row in rows], "line")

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
        names = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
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
    return {part: _parse(f"{path}/{members[part]}", part, data) for part, data in contents.items()}


def _select(names: list[str], path: Path) -> dict[str, str]:
    """The file of each part. Names match in any case, as they do on Windows and macOS."""
    # macOS and editors leave hidden copies beside the real files.
    names = sorted(n for n in names if not any(p.startswith(".") for p in PurePosixPath(n).parts))
    suffix = "_graph_indicator.txt"
    prefixes = [name[: -len(suffix)] for name in names if name.lower().endswith(suffix)]
    if len(prefixes) != 1:
        found = ", ".join(prefixes) or "none"
        raise ValueError(f"{path} must hold exactly one NAME{suffix}; found {found}.")
    members = {}
    for part in PARTS:
        wanted = f"{prefixes[0]}_{part}.txt"
        alike = [name for name in names if name.lower() == wanted.lower()]
        if alike:
            members[part] = wanted if wanted in alike else alike[0]
    if "A" not in members:
        raise ValueError(f"{path} lacks {prefixes[0]}_A.txt, the list of edges.")
    _warn_of_misnamed_files(names, prefixes[0], members)
    if "graph_labels" in members:
        members.pop("graph_attributes", None)
    return members


def _warn_of_misnamed_files(names: list[str], prefix: str, members: dict[str, str]) -> None:
    folder, stem = PurePosixPath(prefix).parent, PurePosixPath(prefix).name
    for name in names:
        own = PurePosixPath(name).name.lower().removeprefix(stem.lower())
        is_known = name.startswith(tuple(members.values())) or re.search(
            "readme|edge_attributes", own
        )
        if PurePosixPath(name).parent == folder and not is_known and re.search("lab|attr", own):
            expected = ", ".join(f"{stem}_{part}.txt" for part in PARTS if part not in members)
            warnings.warn(
                f"{name} is not read. If it holds labels or attributes, give it its name in the "
                f"TU format, one of: {expected}.",
                stacklevel=5,
            )


def _parse(name: str, part: str, data: bytes) -> Table:
    try:
        lines = data.decode("utf-8-sig").rstrip().splitlines()
    except UnicodeDecodeError as error:
        raise ValueError(f"{name} is not UTF-8 text ({error}); save it as UTF-8.") from None
    if not lines:
        return Table(name, np.zeros((0, 1)))
    values, padded, gaps = _numbers(lines), lines, np.zeros(len(lines), np.int64)
    if values is None and part in ("node_labels", "edge_labels"):
        # The temporal sets give some nodes more columns than others.
        commas = np.array([line.count(",") for line in lines])
        gaps = commas.max() - commas
        padded = [line + ",nan" * gap for line, gap in zip(lines, gaps.tolist(), strict=True)]
        values = _numbers(padded)
    if values is None:
        line = _first_bad_line(padded)
        raise ValueError(
            f"{name}, line {line + 1}: cannot read {lines[line][:60]!r}. Every line needs the "
            "same count of comma-separated numbers."
        )
    table = Table(name, values)
    table.refuse(np.isinf(values).any(axis=1), "infinity; replace it")
    if not part.endswith("attributes"):  # Those may be missing, until an estimator needs them.
        table.refuse(np.isnan(values).sum(axis=1) > gaps, "NaN; fill it in")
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
