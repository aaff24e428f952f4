"""Result files: their names, their provenance, and writing them whole or not at all."""

import hashlib
import json
import os
import platform
import re
import tempfile
from argparse import Namespace
from collections.abc import Callable
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

from skgraph._checks import import_optional
from skgraph._typing import Record
from skgraph._version import __version__

FORMAT_VERSION = 1
LIBRARIES = ("numpy", "scipy", "scikit-learn", "networkx", "numba", "joblib")
PLOT_FORMATS = ("png", "pdf", "svg")


def source_hash() -> str:
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(package.rglob("*.py")):
        digest.update(path.relative_to(package).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def provenance(arguments: Namespace, started: datetime) -> Record:
    versions = {"python": platform.python_version(), "skgraph": __version__}
    return {
        "format_version": FORMAT_VERSION,
        "command": arguments.command,
        "started": started.isoformat(),
        "arguments": vars(arguments),
        "versions": versions | {name: version(name) for name in LIBRARIES},
        "source_hash": source_hash(),
    }


def write_whole(path: Path, write: Callable[[BinaryIO], Any]) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            write(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


class Output:
    """The files of one run. Claim each before the work, so that a bad path fails at once."""

    def __init__(self, arguments: Namespace) -> None:
        if not re.fullmatch(r"[^/\\]+", arguments.experiment_name):
            raise ValueError(
                "--experiment-name must be a plain name; use --output-dir for a folder."
            )
        self._arguments, self._started = arguments, datetime.now(UTC)
        self._provenance = provenance(arguments, self._started)
        self._claimed: set[Path] = set()
        if arguments.plot is not None:
            import_optional("matplotlib", "plot", "--plot")
            if arguments.plot.suffix[1:].lower() not in PLOT_FORMATS:
                raise ValueError(f"--plot must end in .png, .pdf or .svg; got {arguments.plot}.")
            self.claim(arguments.plot)

    def claim(self, path: Path) -> Path:
        if path.is_dir() or path.resolve() in self._claimed:
            raise ValueError(
                f"{path} is a folder, or another output of this run; name another file."
            )
        if path.exists() and not self._arguments.overwrite:
            raise FileExistsError(f"{path} exists. Name another file, or pass --overwrite.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise OSError(f"Cannot write into {path.parent}: {error.strerror}.") from error
        self._claimed.add(path.resolve())
        return path

    def claim_results(self, seed: int, dataset: str = "") -> Path:
        arguments = self._arguments
        name = f"{arguments.experiment_name}_seed{seed}_{self._started:%Y%m%dT%H%M%S%fZ}.json"
        return self.claim(
            getattr(arguments, "output", None) or arguments.output_dir / dataset / name
        )

    def write_results(self, path: Path, result: Record) -> None:
        text = json.dumps(self._provenance | result, indent=2, default=os.fspath, allow_nan=False)
        write_whole(path, lambda file: file.write(f"{text}\n".encode()))

    def draw(self, draw: Callable[[Any, Any], None], results: Any) -> None:
        """Let `draw` fill a figure from the results, if one was asked for."""
        if (path := self._arguments.plot) is not None:
            figure = import_optional("matplotlib.figure", "plot", "--plot").Figure(
                layout="constrained"
            )
            draw(figure, results)
            write_whole(
                path, lambda file: figure.savefig(file, format=path.suffix[1:].lower(), dpi=150)
            )
            print(f"Figure: {path}")
