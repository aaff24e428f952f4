"""The canonical form of a graph's edges."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from skgraph._typing import Array
from skgraph.graph._labels import Labels, no_labels

MAX_SIZE = np.iinfo(np.int32).max
# For fewer arcs, making sparse matrices takes longer than a plain sort.
FEW_ARCS = 2000
# Two weights within this many rounding errors of each other are meant to be equal.
ROUNDING_STEPS = 100


class Arcs(NamedTuple):
    """Directed arcs in compressed rows, sorted by source, target and label key.

    An undirected edge is two arcs, and a self-loop is one. Weights are positive and finite.
    Two arcs have the same ends only if their labels differ.
    """

    indptr: Array
    targets: Array
    weights: Array
    labels: Labels

    @property
    def n_nodes(self) -> int:
        return len(self.indptr) - 1

    @property
    def sources(self) -> Array:
        return np.repeat(np.arange(self.n_nodes, dtype=np.int32), np.diff(self.indptr))

    def has_parallel_arcs(self) -> bool:
        if self.labels.values is None:
            return False
        return bool(((np.diff(self.targets) == 0) & (np.diff(self.sources) == 0)).any())

    def reverses(self) -> Array | None:
        """Each arc's reverse with the same label, if every arc has one."""
        sources, rows = self.sources, np.arange(len(self.targets), dtype=np.int32)
        indptr, targets, reverse = _sort_arcs(self.n_nodes, self.targets, sources, rows)
        if (
            np.array_equal(indptr, self.indptr)
            and np.array_equal(targets, self.targets)
            and np.array_equal(self.labels.keys[reverse], self.labels.keys)
        ):
            return reverse
        return None

    def is_symmetric(self) -> bool:
        reverse = self.reverses()
        return reverse is not None and np.array_equal(self.weights[reverse], self.weights)


def build_arcs(
    n_nodes: int,
    sources: Any,
    targets: Any,
    weights: Any = None,
    labels: Labels | None = None,
    *,
    mirror: bool = False,
    add_repeats: bool = True,
    ids: Sequence[Any] | None = None,
) -> Arcs:
    """Canonical arcs from a list of them. An arc of weight zero is no arc.

    `mirror` adds the reverse of each arc. Repeats of an arc with one label add their weights,
    or else must agree and count once. `ids` names the nodes in errors.
    """
    if max(n_nodes, len(sources) * (1 + mirror)) > MAX_SIZE:
        raise ValueError(f"A graph holds at most {MAX_SIZE:,} nodes and as many stored entries.")
    sources, targets = np.asarray(sources, dtype=np.int32), np.asarray(targets, dtype=np.int32)
    names = range(n_nodes) if ids is None else ids
    weights = None if weights is None else _check_weights(weights, sources, targets, names)
    is_labelled = labels is not None and labels.values is not None

    # Each arc's row in the list that was given.
    rows = np.arange(len(sources), dtype=np.int32)
    if mirror:
        # Mirrored arcs keep their order, so both directions add their repeats up alike.
        low, high = np.minimum(sources, targets), np.maximum(sources, targets)
        twice = low != high
        sources, targets = np.concatenate([low, high[twice]]), np.concatenate([high, low[twice]])
        rows = np.concatenate([rows, rows[twice]])
    if labels is not None and is_labelled:
        order = labels.keys[rows].argsort(kind="stable")
        sources, targets, rows = sources[order], targets[order], rows[order]
    indptr, targets, rows = _sort_arcs(n_nodes, sources, targets, rows)
    arcs = Arcs(
        indptr,
        targets,
        np.ones(len(rows)) if weights is None else weights[rows],
        labels.take(rows) if labels is not None and is_labelled else no_labels(len(rows)),
    )
    arcs = _merge_repeats(arcs, add_repeats, names)
    if weights is None:
        return arcs
    arcs = arcs if arcs.weights.all() else _keep(arcs, arcs.weights > 0)
    return arcs if mirror else _mend_rounding(arcs)


def _sort_arcs(
    n_nodes: int, sources: Array, targets: Array, rows: Array
) -> tuple[Array, Array, Array]:
    """A stable sort by source and then target: the bounds of each source, the targets, the rows."""
    if len(rows) < FEW_ARCS:
        order = np.lexsort((targets, sources))
        indptr = sources[order].searchsorted(np.arange(n_nodes + 1)).astype(np.int32)
        return indptr, targets[order], rows[order]
    # scipy changes a matrix's layout by a counting sort, which keeps repeated entries.
    listed = np.arange(len(rows) + 1, dtype=np.int32)
    by_target = sp.csr_array((sources, targets, listed), (len(rows), n_nodes)).tocsc()
    parts = rows[by_target.indices], by_target.data, by_target.indptr
    by_source = sp.csc_array(parts, (n_nodes, n_nodes)).tocsr()
    return by_source.indptr.astype(np.int32), by_source.indices.astype(np.int32), by_source.data


def _keep(arcs: Arcs, kept: Array) -> Arcs:
    indptr = arcs.indptr - np.flatnonzero(~kept).searchsorted(arcs.indptr).astype(np.int32)
    return Arcs(indptr, arcs.targets[kept], arcs.weights[kept], arcs.labels.take(kept))


def _merge_repeats(arcs: Arcs, add: bool, names: Sequence[Any]) -> Arcs:
    indptr, targets, weights, labels = arcs
    is_first = np.ones(len(targets) + 1, dtype=bool)
    is_first[1:-1] = targets[1:] != targets[:-1]
    if labels.values is not None:
        is_first[1:-1] |= labels.keys[1:] != labels.keys[:-1]
    is_first[indptr] = True
    if is_first.all():
        return arcs
    merged = _keep(arcs, is_first[:-1])
    if add:
        return merged._replace(weights=np.add.reduceat(weights, np.flatnonzero(is_first[:-1])))
    repeats = np.flatnonzero(~is_first)
    if len(clashes := repeats[weights[repeats] != weights[repeats - 1]]):
        at = clashes[0]
        source, target = names[arcs.sources[at]], names[targets[at]]
        raise ValueError(
            f"Edge {source, target} is listed twice, with weights {weights[at - 1]:g} and "
            f"{weights[at]:g}. Pass repeats='sum' to add them, or directed=True if they are its "
            "two directions."
        )
    return merged


def _mend_rounding(arcs: Arcs) -> Arcs:
    """Make weights symmetric that are so but for rounding, as correlations often are."""
    weights = arcs.weights
    if (weights == weights.round()).all() or (reverse := arcs.reverses()) is None:
        return arcs
    with np.errstate(over="ignore"):
        precision = np.float32 if (weights == weights.astype(np.float32)).all() else np.float64
    # A small difference of large numbers carries the error of those.
    allowed = np.finfo(precision).eps * (ROUNDING_STEPS * weights + 4 * weights.max())
    if (np.abs(weights - weights[reverse]) <= allowed).all():
        return arcs._replace(weights=(weights + weights[reverse]) / 2)
    return arcs


def _check_weights(weights: Any, sources: Array, targets: Array, names: Sequence[Any]) -> Array:
    try:
        values = np.asarray(weights, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Edge weights must be numbers: {error}") from None
    if values.shape != sources.shape:
        raise ValueError(
            f"weights has shape {values.shape}; give one for each of the {len(sources)} edges."
        )
    # The upper bound keeps every sum of weights finite.
    valid = (values >= 0) & (values <= 1e290)
    if not valid.all():
        at = valid.argmin()
        raise ValueError(
            f"Edge {names[sources[at]], names[targets[at]]} has weight {values[at]}. Weights "
            "must be finite and not negative: remove or rescale such edges. For signed weights, "
            "see the manual's recipe for connectomes."
        )
    return values
