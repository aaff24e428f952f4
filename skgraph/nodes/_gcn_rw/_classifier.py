"""A graph convolutional network with random weights."""

from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from skgraph._checks import (
    check_choice,
    check_count,
    check_flag,
    check_memory,
    check_number,
    draw_seed,
    fresh_fit,
)
from skgraph._typing import Array, Seed
from skgraph.nodes._base import SmoothingClassifier
from skgraph.nodes._common import NumpyDevice, Samples, check_scores, merge_repeats, open_device
from skgraph.nodes._gcn_rw import _projection
from skgraph.nodes._gcn_rw._alpha_search import is_worthwhile, search_dual, search_primal
from skgraph.nodes._gcn_rw._hidden import activate, is_constant, moments
from skgraph.nodes._gcn_rw._projection import Projector, slices
from skgraph.nodes._gcn_rw._random_weights import RandomWeights
from skgraph.nodes._gcn_rw._ridge import AUTO_ALPHAS, Blocks, RidgeTask, solve_dual, solve_primal

# Leaving out a node of a smaller class leaves next to nothing to predict it from.
MIN_SCORED_CLASS = 3
# The training rows' hidden layer is computed once if it has at most this many blocks.
KEPT_BLOCKS = 16


class GCNRWClassifier(SmoothingClassifier):
    r"""Graph convolutional network with random weights, fitted in closed form.

    With :math:`\hat A = D^{-1/2}(A + I)D^{-1/2}`, the hidden layer and output weights are

    .. math::

        H = \operatorname{sigmoid}\big((\hat A^k X - m) W + b\big), \qquad
        \beta = \arg\min \lVert H\beta - Y \rVert^2 + \lambda \lVert \beta \rVert^2,

    where :math:`W` is uniform on :math:`\pm\theta`, :math:`b` is uniform on :math:`\pm 1`,
    :math:`m` is the training rows' mean and :math:`Y` is one-hot. For :math:`n` training
    nodes and :math:`L` units, the solve costs :math:`O(nL\min(n, L))` time and
    :math:`O(L^2)` memory. See :doc:`/guide/nodes`.

    Parameters
    ----------
    n_hidden : int, default=4000
        The number of hidden units, :math:`L`.
    weight_scale : "scale" or float, default="scale"
        :math:`\theta`. "scale" gives the training pre-activations, before :math:`b`, a root
        mean square of 1.
    alpha : "auto", float or array-like, default="auto"
        :math:`\lambda`, or candidates for it, of which the one with the least squared
        leave-one-out error wins. "auto" is ``logspace(-4, 5, 19)``. Only nodes of classes
        with three or more are scored; with none, the candidate nearest to 1 wins. From 2,000
        nodes and units on, the CPU finds it by descent from a smaller model's best.
    n_hops : int, default=2
        The smoothing power :math:`k`; 0 ignores the edges.
    hidden_bias : bool, default=True
        False drops :math:`m` and :math:`b`. That is the published formula, which can learn
        only a constant plus an odd function.
    class_weight : dict or "balanced", default=None
        A factor on the sample weights of each class.
    device : str, default="cpu"
        Where to fit. "cuda" needs torch. Prediction runs on the CPU.
    random_state : int, RandomState or None, default=None
        Seeds :math:`W` and :math:`b`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    hidden_weights_ : ndarray of shape (n_features, n_hidden)
        :math:`W`. It is float32 if the features are, and so is the hidden layer. It is formed
        only if you read it: the model draws the parts that it needs from `seed_`.
    hidden_offset_ : ndarray of shape (n_hidden,)
        :math:`b - mW`.
    coef_ : ndarray of shape (n_classes, n_hidden)
        :math:`\beta^\top`, solved in float64.
    alpha_, weight_scale_ : float
        The :math:`\lambda` and :math:`\theta` in use.
    solver_ : {"dual", "primal"}
        "dual" with fewer training nodes than hidden units.
    class_weight_ : ndarray of shape (n_classes,)
        The factor of each class.
    featureless_graph_ : Graph or None
        The training graph if it had no features; only it can then be predicted.
    fitted_with_edges_ : bool
        Whether the fit read any edge. If so, predicting a plain array warns.
    seed_ : int
        The seed drawn at `fit`.
    n_features_in_ : int
        The number of features, or of nodes if there are none.

    See Also
    --------
    StackedGCNRWClassifier : Weighs several of these, and needs no choice of `n_hops`.
    GPRGNNClassifier : Learns the weight of each hop by gradient descent.

    References
    ----------
    Huang, Li, Cao, Fujita, Li and Wu, "Are Graph Convolutional Networks With Random Weights
    Feasible?", IEEE TPAMI 45(3), 2023.

    Examples
    --------
    >>> from skgraph import GCNRWClassifier
    >>> from skgraph.datasets import make_csbm
    >>> X, y = make_csbm(400, random_state=0)
    >>> model = GCNRWClassifier(500, random_state=0).fit(X[:100], y[:100])
    >>> model.solver_, model.score(X[100:], y[100:]) > 0.9
    ('dual', True)
    """

    device = "cpu"  # for models that were pickled before it was a parameter

    def __init__(
        self,
        n_hidden: int = 4000,
        *,
        weight_scale: float | str = "scale",
        alpha: Any = "auto",
        n_hops: int = 2,
        hidden_bias: bool = True,
        class_weight: Any = None,
        device: str = "cpu",
        random_state: Seed = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.weight_scale = weight_scale
        self.alpha = alpha
        self.n_hops = n_hops
        self.hidden_bias = hidden_bias
        self.class_weight = class_weight
        self.device = device
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Draw the hidden layer and solve for the output weights.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            The labelled nodes. A plain matrix is a graph with no edges.
        y : array-like of shape (n_samples,)
            Their classes.
        sample_weight : array-like of shape (n_samples,), default=None
            Their weights in the loss. A node that is listed twice has twice the weight.

        Returns
        -------
        self
        """
        with fresh_fit(self):
            self._fit(X, y, sample_weight)
        return self

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> None:
        alphas, device = self._check_parameters(), open_device(self.device)
        samples = self._as_samples(X, reset=True)
        targets = self._read_classes(X, y, sample_weight, samples.rows)
        one_hot = np.eye(len(self.classes_))[targets.codes]
        rows, Y, weights = merge_repeats(targets.rows, one_hot, targets.weights)
        size = min(len(rows), self.n_hidden)
        needed = 8 * size * (3 * size + self.n_hidden)
        check_memory(needed, f"Solving for {len(rows):,} nodes", "Lower n_hidden")

        self.seed_ = draw_seed(self.random_state)
        self.solver_ = "dual" if len(rows) < self.n_hidden else "primal"
        blocks = self._fit_hidden_layer(samples._replace(rows=rows), weights, device)
        task = RidgeTask(Y * np.sqrt(weights)[:, None], *_candidates(alphas, Y))
        if is_worthwhile(device, size, task):
            search = search_dual if self.solver_ == "dual" else search_primal
            solution = search(blocks, task)
        elif self.solver_ == "dual":
            solution = solve_dual(device, next(blocks())[1], task)
        else:
            solution = solve_primal(device, blocks, task)
        self.coef_, self.alpha_ = solution.coef.T.copy(), float(solution.alpha)

    def _fit_hidden_layer(self, samples: Samples, weights: Array, device: NumpyDevice) -> Blocks:
        """Learn θ and the offset, and return the rows of H times the roots of their weights."""
        features, smoother, rows = samples
        random = RandomWeights(self.seed_, self.n_hidden, features.dtype)
        dtype = np.float64 if self.solver_ == "dual" else features.dtype
        parts = slices(len(rows), max(self.n_hidden, _projection.BLOCK_ENTRIES // self.n_hidden))

        def project(part: slice) -> Any:
            projector = Projector.of_power(
                features, smoother, rows[part], self.n_hops, random, device
            )
            return projector.project(dtype)

        whole = None
        if len(parts) == 1 or len(rows) * self.n_hidden <= KEPT_BLOCKS * _projection.BLOCK_ENTRIES:
            whole = project(slice(None))
        tiles = (
            (part, slice(None), project(part) if whole is None else whole[part]) for part in parts
        )
        centre, variance = moments(device, tiles, weights, self.n_hidden, dtype)
        bias = random.draw_bias(self.n_features_in_)
        if not self.hidden_bias:
            variance += np.mean(centre**2)
            bias = centre = np.zeros(self.n_hidden)
        if self.weight_scale != "scale":
            self.weight_scale_ = float(self.weight_scale)
        else:
            constant = is_constant(centre, variance, features.dtype)
            self.weight_scale_ = 1.0 if constant else float(variance**-0.5)
        offset = bias - self.weight_scale_ * centre
        self.hidden_offset_ = offset.astype(features.dtype)

        def finish(part: slice, block: Any) -> tuple[slice, Any]:
            block *= self.weight_scale_
            activate(device.xp, block, device.put(offset, dtype))
            block *= device.put(np.sqrt(weights[part, None]), dtype)
            return part, block

        if whole is None:
            return lambda: (finish(part, project(part)) for part in parts)
        return partial(iter, [finish(part, whole[part]) for part in parts])

    def _random_weights(self) -> RandomWeights:
        offset, stored = self.hidden_offset_, vars(self).get("hidden_weights_")
        seed = self.seed_ if stored is None else 0  # The first release kept W, and no seed.
        return RandomWeights(seed, len(offset), offset.dtype, self.weight_scale_, stored)

    @cached_property
    def hidden_weights_(self) -> Array:
        """The matrix :math:`W`."""
        return self._random_weights().tile(np.arange(self.n_features_in_), slice(None))

    def _check_parameters(self) -> Array:
        """Check the parameters, and return the candidates for λ."""
        check_count(self.n_hidden, "n_hidden")
        check_count(self.n_hops, "n_hops", 0)
        check_flag(self.hidden_bias, "hidden_bias")
        if isinstance(self.weight_scale, str):
            check_choice(self.weight_scale, "weight_scale", ["scale"])
        else:
            check_number(self.weight_scale, "weight_scale", 0, ends="()")
        if isinstance(self.alpha, str):
            check_choice(self.alpha, "alpha", ["auto"])
            return AUTO_ALPHAS
        alphas = np.atleast_1d(self.alpha)
        if alphas.ndim != 1 or not alphas.size:
            raise ValueError("alpha must be 'auto', a number or a 1-D array of candidates.")
        for alpha in alphas.tolist():
            check_number(alpha, "alpha", 0, ends="()")
        return alphas.astype(np.float64)

    def _scores(self, X: Any) -> Array:
        samples, weights = self._read(X), self._random_weights()
        projector = Projector.of_power(*samples, self.n_hops, weights, NumpyDevice())
        beta = self.coef_.T.astype(weights.dtype, order="C")
        scores = np.zeros((projector.n_rows, len(self.classes_)))
        for rows, units, tile in projector.tiles():
            scores[rows] += activate(np, tile, self.hidden_offset_[units]) @ beta[units]
        return check_scores(scores)

    def decision_function(self, X: Any) -> Array:
        r"""Return the scores :math:`H\beta`.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            Nodes of the training graph, or of any other with the same features.

        Returns
        -------
        ndarray of shape (n_samples, n_classes) or (n_samples,)
            With two classes, the second one's score minus the first one's.
        """
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict(self, X: Any) -> Array:
        """Return the class with the highest score.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            Nodes of the training graph, or of any other with the same features.

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]


def _candidates(alphas: Array, Y: Array) -> tuple[Array, Array]:
    """The values of λ to try, and the mask of the rows that score them."""
    scored = Y @ (np.count_nonzero(Y, axis=0) >= MIN_SCORED_CLASS) > 0
    return (alphas if scored.any() else alphas[[np.abs(np.log(alphas)).argmin()]]), scored
