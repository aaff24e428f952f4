"""Noticing attributes that were named and are absent, or are present and go unread."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from skgraph.graph._convert._attributes import Attributes
from skgraph.graph._convert._networkx import edge_records, is_networkx, node_records
from skgraph.graph._convert._pyg import is_pyg
from skgraph.graph._labels import canonical_label


def check_attributes(items: Sequence[Any], attributes: Attributes, strict: bool = True) -> None:
    """Raise for an absent attribute if `strict`, and warn of the rest."""
    graphs = [item for item in items if is_networkx(item)]
    stores = [item for item in items if is_pyg(item)]
    if not graphs and not stores:
        return
    nodes = [data for g in graphs for data in node_records(g)]
    on_nodes = _all_names(nodes + [data.to_dict() for data in stores])
    edges = (data for g in graphs for *_, data in edge_records(g))
    on_edges = _all_names([*edges, *(data.to_dict() for data in stores)])
    for parameter, default, owner, present in (
        ("node_label", "label", "nodes", on_nodes),
        ("edge_label", "label", "edges", on_edges),
        ("weight", "weight", "edges", on_edges),
    ):
        name = getattr(attributes, parameter)
        if name is None or present is None or name in present:
            continue
        if name != default:
            problem = (
                f"{parameter}={name!r}, but no graph has that attribute on its {owner}. They "
                f"have: {_listed(present) or 'none'}. Name one of those, or pass None."
            )
            if strict:
                raise ValueError(problem)
            _warn(problem)
        elif alike := [other for other in present if str(other).strip().lower() == default]:
            _warn(
                f"The {owner} have the attribute {alike[0]!r}, which is not read, and none named "
                f"{default!r}. Pass {parameter}={alike[0]!r}, or None to ignore it."
            )
        elif parameter == "node_label":
            _warn_of_other_labels(nodes, stores, attributes)
    if attributes.node_label == "label" and _labels_are_names(graphs):
        _warn(
            "Every node's 'label' is its own name, as in GEXF and GML files, so graphs would be "
            "compared by their nodes' names. Name the attribute that holds a category in "
            "node_label, or pass node_label=None."
        )
    if attributes.wants_features and not attributes.node_features:
        numbers = _common_names(nodes, _is_numbers) - _common_names(nodes, _is_label)
        if numbers := numbers - {attributes.node_label}:
            _warn(
                f"Every node has the numbers {_listed(numbers)}, which are not read. Name them in "
                "node_features, or turn the features off."
            )


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=4)


def _listed(names: set[Any]) -> str:
    return ", ".join(sorted(map(repr, names)))


def _all_names(records: list[dict[Any, Any]]) -> set[Any] | None:
    return set().union(*records) if records else None


def _common_names(records: list[dict[Any, Any]], accepts: Any) -> set[Any]:
    """The attributes that every record has, with a value that is accepted."""
    names = set(records[0]) if records else set()
    for record in records:
        names = {name for name in names if name in record and accepts(record[name])}
        if not names:
            break
    return names


def _warn_of_other_labels(
    nodes: list[dict[Any, Any]], stores: list[Any], attributes: Attributes
) -> None:
    names = _common_names(nodes, _is_label)
    if stores and getattr(stores[0], "x", None) is None:
        names |= {"z", "node_type"} & set(stores[0].to_dict())
    if names := names - set(attributes.node_features):
        _warn(
            f"No node has the attribute 'label', but every node has {_listed(names)}. Name the "
            "one to read in node_label, or pass node_label=None."
        )
    elif attributes.ignores_features and (names := _common_names(nodes, _is_numbers)):
        _warn(
            f"The nodes have no labels, and this kernel cannot read their numbers {_listed(names)}."
            " Name those in WalkProfileKernel's node_features, or pass node_label=None."
        )


def _labels_are_names(graphs: list[Any]) -> bool:
    """Names that recur from graph to graph, like the regions of a brain, are rightly labels."""
    everywhere: list[str] = []
    for g in graphs:
        labels = [label for _, label in g.nodes(data="label")]
        if not all(type(label) is str for label in labels) or len(set(labels)) < len(labels):
            return False
        everywhere += labels
    if len(everywhere) < 3 * len(graphs) or not graphs:
        return False
    repeat_ids = all(label == str(node) for g in graphs for node, label in g.nodes(data="label"))
    if len(graphs) == 1:
        return repeat_ids and "mode" in graphs[0].graph  # which networkx's GEXF reader sets
    are_numbers = repeat_ids and all(map(str.isdecimal, everywhere))
    return are_numbers or len(set(everywhere)) == len(everywhere)


def _is_numbers(value: Any) -> bool:
    parts = value if isinstance(value, list | tuple) else [value]
    return isinstance(value, np.ndarray) or all(
        isinstance(x, int | float | np.number) for x in parts
    )


def _is_label(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return False
    try:
        canonical_label(value)
    except ValueError:
        return False
    return True
