"""What the walk profile's kernel and vectorizer share: counting the views of some graphs."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.preprocessing import StandardScaler

from skgraph._checks import check_count
from skgraph._typing import Array
from skgraph.graph import Attributes, Graph, feature_attributes
from skgraph.kernels._base import GraphReader
from skgraph.kernels._common import distinct, expand, pack
from skgraph.kernels._profile._cells import Partitions, count_cells, draw_partitions, points_of
from skgraph.kernels._profile._counts import Counts, labellings
from skgraph.kernels._profile._node_features import (
    check_columns,
    feature_columns,
    join_features,
    refuse_many_features,
)
from skgraph.kernels._profile._subtrees import count_subtrees
from skgraph.kernels._profile._walks import count_walks, refuse_many_labels

VIEWS = ("subtrees", "walks", "features")
# The nodes and arcs in a batch. Each keeps its own terms, so smaller ones take more memory.
BATCH_SIZE = 2**17


class ViewSettings(NamedTuple):
    node_labels: bool
    edge_labels: bool
    wl_iterations: int
    n_steps: int
    columns: Array  # the names of the features in use
    partitions: Partitions | None
    by_node: bool = False  # whether a row is a node, rather than a graph
    with_terms: bool = False


def count_views(settings: ViewSettings, graphs: Sequence[Graph], first: int) -> list[Counts]:
    packed = pack(graphs, settings.node_labels, settings.edge_labels)
    rows = np.arange(len(packed.labels)) if settings.by_node else expand(packed.node_bounds)
    rows, both = rows.astype(np.int32), labellings(packed)
    views = [
        count_subtrees(packed, both[1], rows, settings.wl_iterations),
        count_walks(packed, both, rows, settings.n_steps),
    ]
    if settings.partitions is not None:
        features = join_features(graphs, settings.columns, first)
        views.append(count_cells(packed, features, settings.partitions, both[1], rows))
    return views if settings.with_terms else [view._replace(terms=np.empty(0)) for view in views]


class WalkProfile(GraphReader):
    wl_iterations: int
    n_steps: int
    node_features: Any
    _without_features: str  # the argument that ignores them, for messages

    def _uses_features(self) -> bool:
        raise NotImplementedError

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_count(self.wl_iterations, "wl_iterations", 0)
        check_count(self.n_steps, "n_steps", 0)
        if self.node_features is not None and not feature_attributes(self.node_features):
            raise TypeError(
                "node_features must name one node attribute or list several; got "
                f"{type(self.node_features).__name__}. A matrix of features belongs in its Graph."
            )

    def _attributes(self) -> Attributes:
        names = feature_attributes(self.node_features) if self._uses_features() else []
        attributes = super()._attributes()
        return attributes._replace(node_features=tuple(names), wants_features=self._uses_features())

    def _read(self, X: Any, fitting: bool) -> list[Graph]:
        graphs = super()._read(X, fitting)
        if self.n_steps:
            refuse_many_labels(graphs, self.node_label is not None)
        if fitting:
            self.node_feature_names_ = np.empty(0, dtype=object)
        if self._uses_features():
            if fitting:
                self.node_feature_names_ = feature_columns(graphs[0])
            whose = "graph 0 has" if fitting else "the fitted graphs have"
            check_columns(graphs, self.node_feature_names_, whose, self._without_features)
        return graphs

    def _fit_views(self, graphs: list[Graph], with_terms: bool = False) -> list[list[Counts]]:
        """Learn the partitions and the vocabularies, and return the graphs' counts."""
        self.partitions_ = None
        if width := len(self.node_feature_names_):
            refuse_many_features(graphs, width, self._without_features)
            features = join_features(graphs, self.node_feature_names_)
            scaler = StandardScaler().fit(features)
            packed = pack(graphs, False, False)
            points = points_of(packed, features, scaler.mean_, scaler.scale_)
            # A plain tuple, so that a pickle names no private class.
            self.partitions_ = tuple(
                draw_partitions(points, scaler.mean_, scaler.scale_, self.seed_)
            )
        views = self._count(graphs, with_terms=with_terms)
        self.vocabularies_ = [
            distinct(np.concatenate([part.keys for part in parts]), self.n_jobs) for parts in views
        ]
        return views

    def _count(self, graphs: list[Graph], **options: bool) -> list[list[Counts]]:
        """For each view, the counts of each batch."""
        settings = ViewSettings(
            self.node_label is not None,
            self.edge_label is not None,
            int(self.wl_iterations),
            int(self.n_steps),
            self.node_feature_names_,
            None if self.partitions_ is None else Partitions(*self.partitions_),
            **options,
        )
        # A node takes some eight times as long with features.
        size = BATCH_SIZE if self.partitions_ is None else BATCH_SIZE // 8
        batches = self._workers().map_graphs(partial(count_views, settings), graphs, size)
        return [list(parts) for parts in zip(*batches, strict=True)]
