"""Compiling loops with numba, and caching them outside the installed package."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from platformdirs import user_cache_dir


@cache
def _checksum(source: str) -> str:
    """Of a file and of this folder, the only other place that its loops may call into.

    It goes into the name under which a loop is cached. numba itself misses a change to a
    callee in another file, and fails on an older release's entry that names a removed class.
    """
    paths = [Path(source), *sorted(Path(__file__).parent.glob("*.py"))]
    return f"{zlib.crc32(b''.join(map(Path.read_bytes, paths))):08x}"


def compiled(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile at the first call, as a serial loop that releases the GIL."""
    if numba.config.DISABLE_JIT:
        # Hashes wrap around on purpose, and compiled code never warns.
        return np.errstate(all="ignore")(function)
    function.__qualname__ += f"_{_checksum(function.__code__.co_filename)}"
    options |= {"nogil": True, "error_model": "numpy"}
    # Files beside the package would outlive `pip uninstall`. numba reads this setting when it
    # decorates a function, so other libraries keep their own.
    chosen = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = chosen or user_cache_dir("skgraph")
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # No cache folder is writable, so each process compiles anew.
        return numba.njit(**options)(function)
    finally:
        numba.config.CACHE_DIR = chosen


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a helper of inner loops into its callers.

    Counting references to its arguments would take longer than its work. numba drops the
    counting for certain only if the helper takes one array and has one `return`.
    """
    return compiled(function, forceinline=True)


def interruptible(loop: Callable[..., Any]) -> Callable[..., Any]:
    """For a compiled loop that returns several arrays to Python.

    numba runs Python code to hand each one over, which is when a pending Ctrl-C strikes. It then
    reports a SystemError, which a search would score as a failed fit before it carries on.
    """

    def call(*arguments: Any) -> Any:
        try:
            return loop(*arguments)
        except SystemError as error:
            cause: BaseException = error
            while isinstance(cause, SystemError) and cause.__cause__:
                cause = cause.__cause__
            raise cause from None

    return call
