"""Several graphs side by side, as one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from skgraph.graph._arcs import Arcs, build_arcs
from skgraph.graph._frames import column_names, is_frame, is_pandas, stack_frames
from skgraph.graph._labels import Labels, object_array


def join_labels(parts: Sequence[Labels]) -> Labels:
    keys = np.concatenate([part.keys for part in parts])
    if not keys.any():
        return Labels(None, keys)
    return Labels(object_array([label for part in parts for label in part.tolist()]), keys)


def join_arcs(parts: Sequence[Arcs]) -> Arcs:
    starts = np.cumsum([0] + [part.n_nodes for part in parts])
    pairs = list(zip(parts, starts, strict=False))
    return build_arcs(
        starts[-1],
        np.concatenate([part.sources + start for part, start in pairs]),
        np.concatenate([part.targets + start for part, start in pairs]),
        np.concatenate([part.weights for part in parts]),
        join_labels([part.labels for part in parts]),
    )


def stack_features(parts: Sequence[Any]) -> Any:
    def columns(part: Any) -> Any:
        return None if part is None else column_names(part) if is_frame(part) else part.shape[1]

    for index, part in enumerate(parts):
        if columns(part) != columns(parts[0]):
            raise ValueError(
                f"Graph {index} has the feature columns {columns(part)}, and graph 0 has "
                f"{columns(parts[0])}. Give all graphs the same ones, in the same order."
            )
    if parts[0] is None:
        return None
    if is_frame(parts[0]):
        table = stack_frames(list(parts))
        return table.reset_index(drop=True) if is_pandas(table) else table
    if any(map(sp.issparse, parts)):
        return sp.vstack([sp.csr_array(part) for part in parts], format="csr")
    return np.concatenate(parts)
