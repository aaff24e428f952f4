"""Result files: their names and their provenance."""

import json
import os
import platform
import re
import tempfile
from argparse import Namespace
from collections.abc import Callable
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from skgraph._checks import import_optional
from skgraph._typing import Record
from skgraph._version import __version__
from skgraph.cli._checkpoint import Checkpoint
from skgraph.cli._files import source_hash, write_whole

FORMAT_VERSION = 1
LIBRARIES = ("numpy", "scipy", "scikit-learn", "networkx", "numba", "joblib")
PLOT_FORMATS = ("png", "pdf", "svg")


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


class Output:
    """The files of one run. Claim each before the work, so that a bad path fails at once."""

    def __init__(self, arguments: Namespace) -> None:
        if not re.fullmatch(r"[^/\\]+", arguments.experiment_name):
            raise ValueError(
                "--experiment-name must be a plain name; use --output-dir for a folder."
            )
        self.checkpoint = Checkpoint(arguments)
        self._arguments, self._started = arguments, self.checkpoint.started
        self._provenance = provenance(arguments, self._started)
        self._claimed: set[Path] = set()
        if arguments.plot is not None:
            import_optional("matplotlib", "plot", "--plot")
            if arguments.plot.suffix[1:].lower() not in PLOT_FORMATS:
                raise ValueError(f"--plot must end in .png, .pdf or .svg; got {arguments.plot}.")
            self.claim(arguments.plot)

    def claim(self, path: Path, is_ours: bool = False) -> Path:
        """`is_ours` means that an earlier try of this run may have written it."""
        if path.is_dir() or path.resolve() in self._claimed:
            raise ValueError(
                f"{path} is a folder, or another output of this run; name another file."
            )
        if path.exists() and not (self._arguments.overwrite or is_ours):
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
        path = getattr(arguments, "output", None) or arguments.output_dir / dataset / name
        return self.claim(path, is_ours=self.checkpoint.is_resumed)

    def write_results(self, path: Path, result: Record) -> None:
        text = json.dumps(self._provenance | result, indent=2, default=os.fspath, allow_nan=False)
        write_whole(path, lambda file: file.write(f"{text}\n".encode()))

    def finish(self, draw: Callable[[Any, Any], None], results: Any) -> None:
        """End the run. `draw` fills a figure from the results, if one was asked for."""
        self.checkpoint.finish()
        if (path := self._arguments.plot) is not None:
            figure = import_optional("matplotlib.figure", "plot", "--plot").Figure(
                layout="constrained"
            )
            draw(figure, results)
            write_whole(
                path, lambda file: figure.savefig(file, format=path.suffix[1:].lower(), dpi=150)
            )
            print(f"Figure: {path}")
