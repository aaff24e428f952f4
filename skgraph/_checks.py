"""Parameter checks whose messages name the parameter and its allowed values."""

import importlib
import math
import mmap
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from types import ModuleType
from typing import Any

import numpy as np
from sklearn.utils import check_random_state, check_scalar

from skgraph._typing import Seed


def check_choice(value: Any, name: str, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}; got {value!r}.")


def check_flag(value: Any, name: str) -> None:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False; got {value!r}.")


def check_count(value: Any, name: str, minimum: int = 1) -> None:
    check_scalar(value, name, Integral, min_val=minimum)


def within(value: float, low: float, high: float, ends: str) -> bool:
    """Whether a number lies in an interval; `ends` holds the interval's two brackets."""
    above = value >= low if ends[0] == "[" else value > low
    below = value <= high if ends[1] == "]" else value < high
    return above and below


def check_number(
    value: Any, name: str, low: float = -math.inf, high: float = math.inf, ends: str = "[]"
) -> None:
    """Require a finite number `within` an interval."""
    check_scalar(value, name, Real)
    if not (within(value, low, high, ends) and math.isfinite(value)):
        interval = f"{ends[0]}{low:g}, {high:g}{ends[1] if high < math.inf else ')'}"
        raise ValueError(f"{name} must be a finite number in {interval}; got {value!r}.")


def draw_seed(random_state: Seed) -> int:
    """Draw one seed. ``None`` takes it from numpy's global state, as scikit-learn does."""
    return int(check_random_state(random_state).randint(2**63 - 1, dtype=np.int64))


def check_memory(n_bytes: float, what: str, remedy: str) -> None:
    """Refuse at once what the system would refuse only after the work before it."""
    try:
        # Reserving memory uses none, and succeeds only if the machine has that much.
        mmap.mmap(-1, int(n_bytes) + 1).close()
    except (OSError, OverflowError):
        raise ValueError(
            f"{what} would take {n_bytes / 2**30:,.0f} GiB, which is more memory than this "
            f"machine has. {remedy}."
        ) from None


def import_optional(module: str, extra: str, purpose: str) -> ModuleType:
    package = module.partition(".")[0]
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs {package}: run `pip install {package}`, "
            f"or install skgraph with its '{extra}' extra."
        ) from error


def check_n_jobs(n_jobs: Any) -> None:
    if n_jobs is not None and check_scalar(n_jobs, "n_jobs", Integral) == 0:
        raise ValueError("n_jobs cannot be 0; pass 1, more, or -1 for all cores.")


def _forget_fit(estimator: Any) -> None:
    for name in [name for name in vars(estimator) if name.endswith("_")]:
        delattr(estimator, name)


@contextmanager
def fresh_fit(estimator: Any) -> Iterator[None]:
    """A fit that keeps nothing of an earlier one, and leaves nothing if it fails."""
    _forget_fit(estimator)
    try:
        yield
    except BaseException:
        _forget_fit(estimator)
        raise
