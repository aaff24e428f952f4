"""Which row of y, of weights or of a mask belongs to which sample."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from skgraph._typing import Array
from skgraph.graph._names import are_integers, as_text, is_numbering, refuse_twins


class Selection(NamedTuple):
    """Where some nodes stood in an earlier set of nodes, from which they were selected.

    A splitter cuts X and y alike. If y's rows had mere numbers, its index is then these `rows`.
    """

    rows: Array
    is_ambiguous: bool  # whether that set's ids were its row numbers in another order


def has_shuffled_numbers(ids: Array) -> bool:
    """Whether the ids are 0 to n - 1, as numbers or as text, in another order."""
    if ids.dtype == object:
        if not len(ids) or not as_text(ids[0]).isdecimal():
            return False
        texts, numbers = list(map(as_text, ids)), list(map(str, range(len(ids))))
        return texts != numbers and set(texts) == set(numbers)
    in_order = np.arange(len(ids))
    return bool((ids != in_order).any() and (np.sort(ids) == in_order).all())


def match_rows(
    index: Any,
    ids: list[Any],
    known: Collection[Any],
    are_names: bool,
    history: Sequence[Selection],
    name: str,
) -> Array | None:
    """The row of a pandas `index` for each of `ids`, or None if rows go by position.

    `known` holds all ids of the graph. Unless `are_names`, they are mere positions. The
    last of `history` is the whole graph.
    """
    labels = index.tolist()
    if labels == ids or list(map(as_text, labels)) == list(map(as_text, ids)):
        return None
    numbered = are_integers(labels)
    may_be_rows = numbered and index.name is None
    matches = [s for s in history if may_be_rows and np.array_equal(s.rows, labels)]
    if matches and not any(selection.is_ambiguous for selection in matches):
        return None

    choice = (
        f"Select the nodes that it names with X.loc[{name}.index], or pass {name}.to_numpy() if "
        "its rows already follow X."
    )
    rows = {label: row for row, label in enumerate(labels)}
    if all(node in rows for node in ids):
        is_unclear = not are_names or (may_be_rows and is_numbering(labels))
        if is_unclear and len(labels) == len(ids):
            raise ValueError(
                f"The index of {name} holds the nodes' numbers in another order, so it is "
                f"unclear whether it names them. {choice}"
            )
        if is_unclear:
            return None  # The caller reports the lengths.
        if len(rows) < len(labels):
            raise ValueError(f"The index of {name} repeats an id, and differs from X. {choice}")
        return np.array([rows[node] for node in ids], dtype=np.int64)

    n_known = sum(label in known for label in labels)
    if may_be_rows and (n_known < len(labels) or not are_names):
        # Filtering a table leaves gaps in its row numbers, but keeps their order.
        is_filtered = np.array_equal(np.argsort(labels), history[-1].rows.argsort())
        if is_filtered or (n_known < len(labels) and not are_names):
            return None
    # Row numbers of some other table may hit a few ids by chance.
    enough = len(labels) / 2 if may_be_rows else 0
    if n_known > enough:
        absent = next(node for node in ids if node not in rows)
        raise ValueError(
            f"{name} is indexed by the nodes' ids, but has no row for node {absent!r}. In "
            f"cross-validation, that means that it is in another order than X. {choice}"
        )
    texts = set(map(as_text, known))
    if sum(as_text(label) in texts for label in labels) > enough:
        refuse_twins(known, labels, f"The index of {name}")
    return None
