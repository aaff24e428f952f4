"""A parser whose flags have two spellings, checked ranges and one-line errors."""

import argparse
import math
from collections.abc import Callable
from typing import Any, NoReturn

from skgraph._checks import within


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. See `{self.prog} --help`.")

    def section(self, title: str) -> Callable[..., None]:
        """A function that adds flags under that title in the help."""
        group = self.add_argument_group(title)

        def add(name: str, default: Any, text: str, **options: Any) -> None:
            if default is False:
                options["action"] = "store_true"
            elif default is not None:
                shown = " ".join(map(str, default)) if isinstance(default, list) else default
                text += f" (default: {shown})"
            if isinstance(default, list):
                options["nargs"] = "+"
            if "type" in options and "choices" not in options:
                options.setdefault("metavar", getattr(options["type"], "metavar", "PATH"))
            action = group.add_argument(f"--{name}", default=default, help=text, **options)
            if "-" in name:
                hidden = argparse.SUPPRESS
                group.add_argument(f"--{action.dest}", default=hidden, help=hidden, **options)

        return add


class Number:
    """An argument type for an interval; `ends` holds its two brackets."""

    def __init__(self, kind: type, low: float, high: float = math.inf, ends: str = "[]") -> None:
        self.kind, self.low, self.high, self.ends = kind, low, high, ends
        self.metavar = "N" if kind is int else "X"

    def __call__(self, text: str) -> Any:
        try:
            value = self.kind(text)
        except ValueError:
            value = math.nan
        if not (within(value, self.low, self.high, self.ends) and value < math.inf):
            noun = "a whole number" if self.kind is int else "a number"
            closing = self.ends[1] if self.high < math.inf else ")"
            raise argparse.ArgumentTypeError(
                f"expected {noun} in {self.ends[0]}{self.low}, {self.high}{closing}, got {text!r}"
            )
        return value


COUNT, WHOLE, FOLDS = Number(int, 1), Number(int, 0), Number(int, 2)
POSITIVE, FRACTION = Number(float, 0, ends="()"), Number(float, 0, 1, "()")
# Seeds count upwards for data sets and repeats, and numpy takes them below 2³².
SEED = Number(int, 0, 2**32 - 2**20)
SWITCH = {"type": int, "choices": [0, 1], "nargs": "?", "const": 1}


class Workers(Number):
    """An argument type for a number of workers, where -1 is all cores."""

    def __call__(self, text: str) -> Any:
        if (value := super().__call__(text)) == 0:
            raise argparse.ArgumentTypeError("expected 1 or more, or -1 for all cores, got '0'")
        return value


WORKERS = Workers(int, -1)
