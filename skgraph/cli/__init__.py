"""The `skgraph` command."""

import sys
import warnings
from collections.abc import Sequence
from typing import Any

from skgraph.cli._arguments import build_parser
from skgraph.cli._commands import COMMANDS

BAD_INPUT, INTERRUPTED = 2, 130


def _say(kind: str, message: Any) -> None:
    print(f"skgraph: {kind}: {' '.join(str(message).split())}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Return 0, or 1 if a method failed, or 2 for bad input."""
    try:
        arguments = build_parser().parse_args(argv)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say("warning", message)
            return COMMANDS[arguments.command](arguments)
    except (ImportError, MemoryError, OSError, ValueError) as error:
        _say("error", str(error) or type(error).__name__)
        return BAD_INPUT
    except KeyboardInterrupt:
        _say(
            "interrupted",
            "the results that were written are complete, and the same command resumes.",
        )
        return INTERRUPTED
