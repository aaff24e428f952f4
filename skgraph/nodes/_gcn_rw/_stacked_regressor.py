"""The stack of GCN-RW views, as a regressor."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array, check_consistent_length

from skgraph._checks import fresh_fit
from skgraph._typing import Array, Seed
from skgraph.graph import in_order_of
from skgraph.nodes._common import check_sample_weight, merge_repeats
from skgraph.nodes._gcn_rw._stack import Stack


def check_targets(X: Any, y: Any, rows: Array) -> Array:
    if y is None:
        raise ValueError("This regressor requires y to be passed, but the target y is None.")
    options = {"ensure_2d": False, "ensure_all_finite": False, "dtype": np.float64}
    y = check_array(in_order_of(X, y, "y"), input_name="y", **options)
    check_consistent_length(rows, y)
    if not np.isfinite(y).all():
        raise ValueError(
            f"y contains NaN or infinity at position {np.argwhere(~np.isfinite(y))[0, 0]}. Pass "
            "only the labelled nodes, as in X[labelled]; the graph keeps the others."
        )
    return y


class StackedGCNRWRegressor(MultiOutputMixin, RegressorMixin, Stack):
    r"""Predicts one or several numbers for each node, with no tuning.

    It is :class:`StackedGCNRWClassifier` for numeric targets. Several targets are standardised,
    and share their views' penalties and weights. See :doc:`/guide/nodes`.

    Parameters
    ----------
    n_hidden : int, default=1000
        The hidden units of each view.
    hops : sequence of int, default=(0, 2, 8)
        Each :math:`k` adds the view :math:`\hat A^k X`.
    n_layers : int, default=3
        The views that keep a node apart from its neighbours, each built on the one before.
    n_jobs : int, default=None
        The threads of the sparse products. Dense ones use those of BLAS.
    device : str, default="cpu"
        Where to fit. "cuda" needs torch. Prediction runs on the CPU.
    random_state : int, RandomState or None, default=None
        Seeds the hidden layers.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    view_weights_ : dict
        The weight of each view, by its name: "hops 2", "layer 1", "degree", "identity 8".
    alphas_, coefs_ : dict
        Each view's ridge penalty and coefficients.
    intercept_ : ndarray of shape (n_outputs,)
        The mean of what the ridges fit.
    architecture_, standardization_ : dict
        The seed and the features' scaling; each hidden layer's centres and scales.
    landmarks_ : ndarray
        Hashes of a few edges of a graph without features, by which it is recognised.
    fitted_with_edges_ : bool
        Whether the fit read any edge. If so, predicting a plain array warns.
    n_features_in_ : int
        The number of features, which may be 0.
    target_scale_ : ndarray of shape () or (n_outputs,)
        The standard deviation by which each target was divided.

    See Also
    --------
    StackedGCNRWClassifier : The same for classes.
    NeighborhoodFeatures : Hands a graph to any other estimator.

    References
    ----------
    Huang, Li, Cao, Fujita, Li and Wu, "Are Graph Convolutional Networks With Random Weights
    Feasible?", IEEE TPAMI 45(3), 2023.

    Breiman, "Stacked Regressions", Machine Learning 24, 1996.

    Examples
    --------
    >>> from skgraph import StackedGCNRWRegressor
    >>> from skgraph.datasets import make_csbm
    >>> X, _ = make_csbm(400, n_features=4, random_state=0)
    >>> y = X.graph.adjacency @ X.features[:, 0]
    >>> model = StackedGCNRWRegressor(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.8
    True
    """

    def __init__(
        self,
        n_hidden: int = 1000,
        *,
        hops: Sequence[int] = (0, 2, 8),
        n_layers: int = 3,
        n_jobs: int | None = None,
        device: str = "cpu",
        random_state: Seed = None,
        verbose: int = 0,
    ) -> None:
        self.n_hidden, self.hops, self.n_layers = n_hidden, hops, n_layers
        self.n_jobs, self.device = n_jobs, device
        self.random_state, self.verbose = random_state, verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit each view's ridge, and weigh the views.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            The labelled nodes. A plain matrix is a graph with no edges.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            Their targets. A pandas index is matched with the nodes' ids.
        sample_weight : array-like of shape (n_samples,), default=None
            Their relative weights. A node that is listed twice has twice the weight.

        Returns
        -------
        self
        """
        with fresh_fit(self):
            self._check_parameters()
            nodes = self._read_nodes(X, reset=True)
            y = check_targets(X, y, nodes.rows)
            weights = check_sample_weight(X, sample_weight, len(y))
            rows, Y, weights = merge_repeats(nodes.rows, y.reshape(len(y), -1), weights)
            scale = StandardScaler().fit(Y, sample_weight=weights).scale_
            self._fit_stack(nodes, rows, Y / scale, weights / weights.mean())
            self.target_scale_ = scale.reshape(y.shape[1:])
        return self

    def predict(self, X: Any) -> Array:
        """Return the predicted targets.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            Nodes of the training graph, grown or not, or of any other with the same features.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_outputs)
        """
        return (self._scores(X) * self.target_scale_).reshape(-1, *self.target_scale_.shape)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the coefficient of determination, R².

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            The nodes.
        y, sample_weight : array-like of length n_samples
            Their targets and weights. A pandas index is matched with the nodes' ids.

        Returns
        -------
        float
        """
        weights = in_order_of(X, sample_weight, "sample_weight")
        return super().score(X, in_order_of(X, y, "y"), weights)
