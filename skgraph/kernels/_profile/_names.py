"""Names that a person can read, for the terms of each view."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from skgraph._typing import Array
from skgraph.kernels._profile._cells import SIZES
from skgraph.kernels._profile._counts import ANY


def name_terms(views: Array, terms: Array, labels: Mapping[int, Any]) -> list[str]:
    """`labels` holds the user's label for each key."""

    def node(key: int, degree: int) -> str:
        # repr tells 1 from "1", and quotes keep a label apart from the words around it.
        text = "node" if labels.get(key) is None else repr(labels[key])
        return text if degree == ANY else f"{text} of degree {degree}"

    def name(view: str, term: list[int], n_digits: int) -> str:
        depth, label, degree, second, second_degree = term
        first = node(label, degree)
        if view == "walks":
            return f"{depth}-step walk from {first} to {node(second, second_degree)}"
        if view == "subtrees":
            digits = f"{second % 2**64:016x}"[:n_digits]
            return f"depth-{depth} subtree {digits} at {first}" if depth else f"count of {first}"
        if depth < len(SIZES):
            return f"{first} in cell {second} of feature partition {depth}"
        return f"cell {second} of neighbourhood partition {depth - len(SIZES)}"

    rows = list(zip(views.tolist(), terms.tolist(), strict=True))
    names = [name(*row, 6) for row in rows]
    uses = Counter(names)
    return [
        text if uses[text] == 1 else name(*row, 16) for text, row in zip(names, rows, strict=True)
    ]
