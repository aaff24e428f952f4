"""The Pipeline step for node features."""

from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn import config_context, get_config
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils import Tags, get_tags
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing
from sklearn.utils.validation import check_is_fitted, validate_data

from skgraph._checks import fresh_fit
from skgraph._typing import Array
from skgraph.graph import (
    NodeSet,
    in_order_of,
    is_frame,
    is_pandas,
    on_graph,
    refuse_other_order,
    stack_frames,
    take_rows,
)
from skgraph.nodes._base import check_nodes


class NodeFeatureTransformer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Apply a scikit-learn transformer to node features, and keep the graph.

    It fits on the given nodes alone. It then transforms every node of the graph, since a
    classifier reads the neighbours' features too; so its cost follows the whole graph.

    Parameters
    ----------
    transformer : estimator
        Any transformer, such as ``Normalizer("l1")`` for row normalisation.

    Attributes
    ----------
    transformer_ : estimator
        The fitted clone.
    n_features_in_ : int
        The number of node features.
    feature_names_in_ : ndarray of shape (n_features,)
        Their names, if they are the columns of a table.

    See Also
    --------
    NeighborhoodFeatures : Turns nodes into a plain table, after which any step works.

    Examples
    --------
    >>> from sklearn.preprocessing import Normalizer
    >>> from skgraph import Graph, NodeFeatureTransformer
    >>> nodes = Graph([[0, 1], [1, 0]], node_features=[[1, 3], [2, 2]]).nodes
    >>> NodeFeatureTransformer(Normalizer("l1")).fit_transform(nodes[:1]).graph.node_features
    array([[0.25, 0.75],
           [0.5 , 0.5 ]])
    """

    def __init__(self, transformer: Any) -> None:
        self.transformer = transformer

    def fit(self, X: NodeSet, y: Any = None, **params: Any) -> Self:
        """Fit the transformer on the features of these nodes.

        Parameters
        ----------
        X : NodeSet
            The training nodes.
        y : array-like of shape (n_samples,), default=None
            Passed on to the transformer.
        **params
            Passed on too, such as ``sample_weight``; by metadata routing, if that is enabled.

        Returns
        -------
        self
        """
        self._fit("fit", X, y, params)
        return self

    def fit_transform(self, X: NodeSet, y: Any = None, **params: Any) -> NodeSet:
        """Fit, and transform the graph. These nodes get the rows of the inner ``fit_transform``.

        So a ``TargetEncoder`` never shows a training node its own target.

        Parameters
        ----------
        X, y, **params
            As for `fit`.

        Returns
        -------
        NodeSet
        """
        method = "fit_transform" if hasattr(self.transformer, "fit_transform") else "fit"
        own = self._fit(method, X, y, params)
        if method == "fit":
            return self.transform(X)
        if not isinstance(X, NodeSet):
            return own
        n_nodes = X.graph.n_nodes
        sources = np.arange(n_nodes)
        sources[X.indices] = n_nodes + np.arange(len(X))
        return _with_features(X, take_rows(_stack(self._transform_graph(X), own), sources))

    def _fit(self, method: str, X: Any, y: Any, params: dict[str, Any]) -> Any:
        with fresh_fit(self), config_context(transform_output="default"):
            features = _features(X, whole_graph=False)
            validate_data(self, features, skip_check_array=True)
            if isinstance(X, NodeSet) and not X.graph.has_node_ids:
                refuse_other_order(X, y)  # The feature table's names end at this step.
            if get_config()["enable_metadata_routing"]:
                params = process_routing(self, method, **params).transformer[method]
            params = {
                name: in_order_of(X, value, name) if is_pandas(value) else value
                for name, value in params.items()
            }
            self.transformer_ = clone(self.transformer)
            return getattr(self.transformer_, method)(features, in_order_of(X, y, "y"), **params)

    def _transform_graph(self, X: Any) -> Any:
        # A global setting for pandas output would refuse sparse features.
        with config_context(transform_output="default"):
            return self.transformer_.transform(_features(X, whole_graph=True))

    def transform(self, X: NodeSet) -> NodeSet:
        """Return the same nodes, in a graph whose features are all transformed.

        Parameters
        ----------
        X : NodeSet
            Nodes of any graph with the training graph's features.

        Returns
        -------
        NodeSet
        """
        check_is_fitted(self)
        features = self._transform_graph(X)
        return _with_features(X, features) if isinstance(X, NodeSet) else features

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the names that the transformer gives its columns.

        Parameters
        ----------
        input_features : array-like of str, default=None
            The names of the node features.

        Returns
        -------
        ndarray of str
        """
        check_is_fitted(self)
        return self.transformer_.get_feature_names_out(input_features)

    def get_metadata_routing(self) -> MetadataRouter:
        """Return the routing of `fit`'s parameters to the transformer.

        Returns
        -------
        MetadataRouter
        """
        mapping = MethodMapping()
        for method in ("fit", "fit_transform"):
            mapping.add(caller=method, callee=method)
        router = MetadataRouter(owner=type(self).__name__)
        return router.add(transformer=self.transformer, method_mapping=mapping)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        if hasattr(self.transformer, "__sklearn_tags__"):
            inner = get_tags(self.transformer)
            tags.input_tags, tags.target_tags = inner.input_tags, inner.target_tags
        return tags

    def set_output(self, *, transform: str | None = None) -> Self:
        """Accept a Pipeline's output setting; the output stays a NodeSet.

        For features that stay a table, call ``set_output`` on the inner transformer.

        Parameters
        ----------
        transform : str, default=None
            Ignored.

        Returns
        -------
        self
        """
        return self


def _features(X: Any, whole_graph: bool) -> Any:
    """A copy of the features, since a transformer may work in place."""
    check_nodes(X)
    if not isinstance(X, NodeSet):
        return X  # A plain matrix is a graph with no edges.
    if not X.shape[1]:
        raise ValueError("This graph has no node features to transform; remove this step.")
    return (X.graph.nodes if whole_graph else X).features


def _stack(first: Any, second: Any) -> Any:
    if is_pandas(first) and first.ndim == 1:
        first, second = first.to_frame(), second.to_frame()
    if is_frame(first):
        return stack_frames([first, second])
    if sp.issparse(first) or sp.issparse(second):
        return sp.vstack([sp.csr_array(first), sp.csr_array(second)], format="csr")
    return np.concatenate([first, second])


def _with_features(X: NodeSet, features: Any) -> NodeSet:
    if is_pandas(features):
        # The rows are in node order, whatever index the transformer gave them.
        features = features.set_axis(X.graph.node_ids, axis=0)
    return on_graph(X, X.graph.with_node_features(features))
