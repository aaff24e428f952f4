"""The stack of GCN-RW views, as a classifier."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.utils import Tags, check_array, check_consistent_length
from sklearn.utils.class_weight import compute_sample_weight

from skgraph._checks import fresh_fit
from skgraph._typing import Array, Seed
from skgraph.graph import in_order_of
from skgraph.nodes._base import NodeClassifier
from skgraph.nodes._common import check_sample_weight, merge_repeats
from skgraph.nodes._gcn_rw._calibration import calibrate, calibrate_labels
from skgraph.nodes._gcn_rw._stack import Stack


class StackedGCNRWClassifier(NodeClassifier, Stack):
    r"""A node classifier that needs no tuning, on any kind of graph. Start with this one.

    It fits a :class:`GCNRWClassifier` layer and ridge to each of several views of the nodes:
    their features smoothed to several depths, their features beside their neighbours', and
    their degrees. The views' leave-one-out predictions, which come free with each ridge, then
    set their weights and calibrate the probabilities. So it finds out whether the edges help,
    and how. It needs no validation nodes, no scaling and no features. See :doc:`/guide/nodes`.

    Parameters
    ----------
    n_hidden : int, default=1000
        The hidden units of each view.
    hops : sequence of int, default=(0, 2, 8)
        Each :math:`k` adds the view :math:`\hat A^k X`.
    n_layers : int, default=3
        The views that keep a node apart from its neighbours, each built on the one before.
    class_weight : dict or "balanced", default=None
        A factor on the sample weights of each class.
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
    classes_ : ndarray of shape (n_classes,)
        The class labels, or the numbers of a multi-label matrix's columns.
    multilabel_ : bool
        Whether y was such a matrix.
    class_weight_ : ndarray of shape (n_classes,)
        The factor of each class, unless `multilabel_`.
    calibration_slope_, calibration_bias_ : float or ndarray
        They turn the weighted scores into logits.

    See Also
    --------
    StackedGCNRWRegressor : The same for numeric targets.
    NeighborhoodFeatures : Hands a graph to any other estimator.

    References
    ----------
    Huang, Li, Cao, Fujita, Li and Wu, "Are Graph Convolutional Networks With Random Weights
    Feasible?", IEEE TPAMI 45(3), 2023.

    Breiman, "Stacked Regressions", Machine Learning 24, 1996.

    Examples
    --------
    >>> from skgraph import StackedGCNRWClassifier
    >>> from skgraph.datasets import make_csbm
    >>> X, y = make_csbm(400, homophily=0.1, random_state=0)
    >>> model = StackedGCNRWClassifier(random_state=0).fit(X[:200], y[:200])
    >>> model.score(X[200:], y[200:]) > 0.9
    True
    """

    def __init__(
        self,
        n_hidden: int = 1000,
        *,
        hops: Sequence[int] = (0, 2, 8),
        n_layers: int = 3,
        class_weight: Any = None,
        n_jobs: int | None = None,
        device: str = "cpu",
        random_state: Seed = None,
        verbose: int = 0,
    ) -> None:
        self.n_hidden, self.hops, self.n_layers = n_hidden, hops, n_layers
        self.class_weight = class_weight
        self.n_jobs, self.device = n_jobs, device
        self.random_state, self.verbose = random_state, verbose

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit each view's ridge, and weigh the views.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            The labelled nodes. A plain matrix is a graph with no edges.
        y : array-like of shape (n_samples,) or (n_samples, n_outputs)
            Their classes, or a 0 or 1 for each label.
            A pandas index is matched with the nodes' ids.
        sample_weight : array-like of shape (n_samples,), default=None
            Their relative weights. A node that is listed twice has twice the weight.

        Returns
        -------
        self
        """
        with fresh_fit(self):
            self._check_parameters()
            nodes = self._read_nodes(X, reset=True)
            y = in_order_of(X, y, "y")
            shape = y.shape if hasattr(y, "shape") else np.asarray(y, dtype=object).shape
            self.multilabel_ = len(shape) == 2 and shape[1] > 1
            if self.multilabel_:
                labelled = self._read_label_matrix(X, y, sample_weight, nodes.rows)
            else:
                rows, codes, weights = self._read_classes(X, y, sample_weight, nodes.rows)
                labelled = rows, np.eye(len(self.classes_))[codes], weights
            rows, Y, weights = merge_repeats(*labelled)
            weights /= weights.mean()
            scores = self._fit_stack(nodes, rows, Y, weights)
            fit: Any = calibrate_labels if self.multilabel_ else calibrate
            self.calibration_slope_, self.calibration_bias_ = fit(scores, Y, weights)
        return self

    def _read_label_matrix(
        self, X: Any, y: Any, sample_weight: Any, rows: Array
    ) -> tuple[Array, Array, Array]:
        Y = check_array(y, accept_sparse=True, dtype=None, input_name="y")
        Y = Y if isinstance(Y, np.ndarray) else Y.toarray()
        if not ((Y == 0) | (Y == 1)).all():
            raise ValueError(
                "A y of several columns must hold a 0 or a 1 for each label; MultiLabelBinarizer "
                "makes one. For several columns of classes, use MultiOutputClassifier."
            )
        Y = Y.astype(np.float64)
        check_consistent_length(rows, Y)
        self.classes_ = np.arange(Y.shape[1])
        weights = check_sample_weight(X, sample_weight, len(Y))
        if self.class_weight is not None:
            weights = weights * compute_sample_weight(self.class_weight, Y)
        return rows, Y, weights

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class, or of each label.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            Nodes of the training graph, grown or not, or of any other with the same features.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
        """
        logits = self._scores(X) * self.calibration_slope_ + self.calibration_bias_
        return expit(logits) if self.multilabel_ else softmax(logits, axis=1)

    def predict(self, X: Any) -> Array:
        """Return the most probable class, or a 1 for each label that is more likely than not.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            Nodes of the training graph, grown or not, or of any other with the same features.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_labels)
        """
        chances = self.predict_proba(X)
        if self.multilabel_:
            return (chances > 0.5).astype(np.int64)
        return self.classes_[chances.argmax(axis=1)]
