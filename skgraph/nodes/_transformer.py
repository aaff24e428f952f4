"""The Pipeline step for node features."""

from typing import Any, Self

from sklearn import config_context
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from skgraph.graph import NodeSet, in_order_of, is_pandas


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

    def fit(self, X: NodeSet, y: Any = None) -> Self:
        """Fit the transformer on the features of these nodes.

        Parameters
        ----------
        X : NodeSet
            The training nodes.
        y : array-like of shape (n_samples,), default=None
            Passed on to the transformer.

        Returns
        -------
        self
        """
        features = _features(X, whole_graph=False)
        y = in_order_of(X, y, "y")
        with config_context(transform_output="default"):
            self.transformer_ = clone(self.transformer).fit(features, y)
        return self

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
        # A global setting for pandas output would refuse sparse features.
        with config_context(transform_output="default"):
            features = self.transformer_.transform(_features(X, whole_graph=True))
        if not isinstance(X, NodeSet):
            return features
        if is_pandas(features):
            # The rows are in node order, whatever index the transformer gave them.
            features = features.set_axis(X.graph.node_ids.tolist(), axis=0)
        return NodeSet(X.graph.with_node_features(features), X.indices)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Accept a Pipeline's output setting; the output stays a NodeSet.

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
    if not isinstance(X, NodeSet):
        return X  # A plain matrix is a graph with no edges.
    if X.graph.node_features is None:
        raise ValueError("This graph has no node features to transform; remove this step.")
    return (X.graph.nodes if whole_graph else X).features
