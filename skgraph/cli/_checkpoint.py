"""The finished rows of an unfinished run, from which the same command resumes."""

import hashlib
import json
import os
from argparse import Namespace
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from skgraph._typing import Record
from skgraph.cli._files import source_hash, write_whole

# These change no result.
IGNORED_FLAGS = ("overwrite", "plot")


class Checkpoint:
    """A hidden file beside the results, named by a hash of the arguments and of the source."""

    def __init__(self, arguments: Namespace) -> None:
        flags = {
            name: value for name, value in vars(arguments).items() if name not in IGNORED_FLAGS
        }
        text = json.dumps([flags, source_hash()], sort_keys=True, default=os.fspath)
        output: Path | None = getattr(arguments, "output", None)
        folder = arguments.output_dir if output is None else output.parent
        self.path = folder / f".unfinished-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
        self.is_resumed = self.path.is_file()
        self._state: Record = {"started": datetime.now(UTC).isoformat(), "rows": {}}
        if self.is_resumed:
            self._state = json.loads(self.path.read_bytes())
            print(f"Resuming after {len(self._state['rows'])} finished rows, from {self.path}\n")

    @property
    def started(self) -> datetime:
        return datetime.fromisoformat(self._state["started"])

    def row(self, key: str, compute: Callable[[], Record]) -> Record:
        """That row, which is computed only if no earlier try has finished it."""
        rows = self._state["rows"]
        if key not in rows:
            rows[key] = compute()
            write_whole(self.path, lambda file: file.write(json.dumps(self._state).encode()))
        return rows[key]

    def finish(self) -> None:
        self.path.unlink(missing_ok=True)
