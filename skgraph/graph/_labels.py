"""Canonical labels, and the 64-bit keys by which compiled code compares them."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from skgraph._typing import Array
from skgraph.graph._frames import as_list


class Labels(NamedTuple):
    """One label for each node or arc. A missing label is None, and its key is 0."""

    values: Array | None  # None when every label is missing
    keys: Array

    def take(self, index: Any) -> "Labels":
        keys = self.keys[index]
        labelled = self.values is not None and keys.any()
        return Labels(self.values[index] if labelled else None, keys)  # type: ignore[index]

    def tolist(self) -> list[Any]:
        return [None] * len(self.keys) if self.values is None else self.values.tolist()


def no_labels(count: int) -> Labels:
    return Labels(None, np.zeros(count, dtype=np.uint64))


def object_array(items: Sequence[Any]) -> Array:
    """A 1-D array of the items; ``np.array`` would unpack tuples into a second axis."""
    return np.fromiter(items, dtype=object, count=len(items))


def is_missing(value: Any) -> bool:
    if isinstance(value, float | np.floating):
        return bool(value != value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def canonical_label(label: Any) -> Any:
    """The plain int, string or tuple that stands for `label`, or None if it is missing."""
    if type(label) is int or type(label) is str:
        return label
    if hasattr(label, "tolist"):
        label = label.tolist()
    if is_missing(label):
        return None
    if isinstance(label, str):
        return str.__str__(label)
    if isinstance(label, Integral) or (isinstance(label, Real) and float(label).is_integer()):
        return int(label)  # type: ignore[call-overload]
    if isinstance(label, tuple | list):
        return tuple(canonical_label(part) for part in label)
    raise ValueError(
        f"the label {label!r} is not an int, a string or a tuple of them. "
        "Labels are categories: bin continuous values, or pass them as features or weights."
    )


@lru_cache(maxsize=2**16)
def _label_key(label: Any) -> int:
    # Fitted kernels store hashes of these keys, so they must never change.
    if label is None:
        return 0
    return int.from_bytes(hashlib.blake2b(ascii(label).encode(), digest_size=8).digest(), "little")


def encode_labels(labels: Any, owner: str, names: Sequence[Any] | None = None) -> Labels:
    """Encode a sequence of labels; errors call item i `owner` ``names[i]``."""
    values = as_list(labels)
    for position, label in enumerate(values):
        if not (type(label) is int or type(label) is str or label is None):
            try:
                values[position] = canonical_label(label)
            except ValueError as error:
                name = position if names is None else names[position]
                raise ValueError(f"On {owner} {name!r}, {error}") from None
    keys = np.fromiter(map(_label_key, values), dtype=np.uint64, count=len(values))
    return Labels(object_array(values) if keys.any() else None, keys)


def encode_rows(table: Array) -> Labels:
    """Encode a table of whole numbers: one column gives ints, and several give tuples."""
    table = table.astype(np.int64)
    if table.shape[1] == 1:
        distinct, inverse = np.unique(table, return_inverse=True)
    else:
        distinct, inverse = np.unique(table, axis=0, return_inverse=True)
    return encode_labels(distinct, "row").take(inverse.ravel())
