"""What the benchmark scripts share: timing, scoring and printing."""

import argparse
import os
import platform
import statistics
import timeit
from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import version
from typing import Any

from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_score
from sklearn.svm import SVC

C_VALUES = [0.1, 1, 10, 100, 1000]
OUTER = StratifiedKFold(5, shuffle=True, random_state=0)
INNER = StratifiedKFold(3, shuffle=True, random_state=0)


def timed(work: Callable[[], Any], n_runs: int) -> tuple[float, Any]:
    """The median seconds of `n_runs` runs that follow an untimed one, and its result."""
    result = work()
    return statistics.median(timeit.repeat(work, number=1, repeat=n_runs)), result


def timed_in_turns(works: Sequence[Callable[[], Any]], n_runs: int) -> list[float]:
    """The same for several works, which take turns so that a busy spell slows them alike."""
    rounds = [[timeit.timeit(work, number=1) for work in works] for _ in range(n_runs + 1)]
    return [statistics.median(seconds) for seconds in zip(*rounds[1:], strict=True)]


def svm_accuracy(gram: Any, y: Any) -> float:
    """Percent correct on the outer folds, with C chosen on the inner ones."""
    search = GridSearchCV(SVC(kernel="precomputed"), {"C": C_VALUES}, cv=INNER)
    return 100 * cross_val_score(search, gram, y, cv=OUTER).mean()


def row(name: str, *cells: Any) -> None:
    texts = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"{name:<46}", *(f"{text:>15}" for text in texts), flush=True)


def run(description: str | None, parts: Iterable[Callable[[], None]]) -> None:
    """Run the parts that the command line names, or all of them."""
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", nargs="+", choices=list(by_name), default=list(by_name))
    names = parser.parse_args().only
    libraries = "skgraph", "numpy", "scikit-learn", "numba", "grakel", "torch", "torch-geometric"
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in libraries))
    for name in names:
        print(f"\n{by_name[name].__doc__}")
        by_name[name]()
