"""Matching named rows to nodes: names decide, and positions count only where there are none."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from numbers import Integral
from typing import Any

import numpy as np

from skgraph._typing import Array
from skgraph.graph._labels import canonical_label


def as_text(node: Any) -> str:
    """What an id is in a text file, where 1, 1.0 and "1" look alike."""
    if isinstance(node, float) and node.is_integer():
        return str(int(node))
    return str(node).strip()


def refuse_twins(ids: Collection[Any], others: Iterable[Any], name: str) -> None:
    """Refuse any of `others` that equals one of `ids` but for its type."""
    by_text = {(as_text(node), isinstance(node, str)): node for node in ids}
    for other in others:
        twin = by_text.get((as_text(other), not isinstance(other, str)))
        if twin is not None:
            raise ValueError(
                f"{name} has the id {other!r}, which differs from the node {twin!r} only in its "
                "type. Give all ids one type, for example with `.astype(str)`."
            )


def is_numbering(index: Sequence[Any]) -> bool:
    """Whether an index counts from 0, as pandas' does when nobody has named the rows."""
    return all(type(name) is int and name == row for row, name in enumerate(index))


def are_integers(names: Iterable[Any]) -> bool:
    return all(isinstance(name, Integral) for name in names)


def id_keys(ids: Array) -> Array:
    """A 64-bit key for each id, the same in every process. Fitted models depend on them."""
    if ids.dtype != object:
        return ids.view(np.uint64)

    def key(node: Any) -> int:
        with suppress(ValueError):
            node = canonical_label(node)
        if isinstance(node, int) and -(2**63) <= node < 2**63:
            return node % 2**64
        text = ascii(sorted(map(ascii, node)) if isinstance(node, frozenset) else node)
        return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")

    return np.fromiter(map(key, ids), np.uint64, len(ids))
