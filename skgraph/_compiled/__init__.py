"""Compilation of loops, and the helpers that compiled loops in other files call."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba

# numba refreshes a cached function only when its own file changes. Functions call across
# files only into this folder, so its checksum goes into the name under which they are cached.
_HELPERS = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def compiled(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile at the first call, as a serial loop that releases the GIL."""
    function.__qualname__ += f"_{_HELPERS:08x}"
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # No cache folder is writable, so each process compiles anew.
        return numba.njit(**options)(function)


def borrowing(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a helper of inner loops, which neither creates nor returns an array.

    Counting references to its arguments would take longer than its work.
    """
    return compiled(function, _nrt=False)
