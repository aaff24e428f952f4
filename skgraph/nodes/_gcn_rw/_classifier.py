"""A graph convolutional network with random weights."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np

from skgraph._checks import (
    check_choice,
    check_count,
    check_flag,
    check_number,
    draw_seed,
    fresh_fit,
)
from skgraph._typing import Array, Seed
from skgraph.nodes._base import NodeClassifier
from skgraph.nodes._common import Targets, check_scores
from skgraph.nodes._gcn_rw._projection import Projector, smoothed_mean
from skgraph.nodes._gcn_rw._ridge import solve_dual, solve_primal

AUTO_ALPHAS = np.logspace(-4, 5, 19)
# Leaving out a node of a smaller class leaves next to nothing to predict it from.
MIN_SCORED_CLASS = 3


def draw_weights(
    rng: np.random.Generator, n_features: int, n_hidden: int, dtype: type[np.floating]
) -> Array:
    """Uniform on ±1, in 2¹⁶ steps: finer draws would take longer than the rest of a small fit."""
    size = n_features * n_hidden
    draws = rng.bit_generator.random_raw(size // 4 + 1).view(np.int16)[:size]
    weights = np.multiply(draws, 2.0**-15, dtype=dtype)
    weights += 2.0**-16
    return weights.reshape(n_features, n_hidden)


def activate(projection: Array, offset: Array) -> Array:
    """sigmoid(projection + offset), in place."""
    np.subtract(-offset, projection, out=projection)
    with np.errstate(over="ignore"):  # 1 / inf is the right limit
        np.exp(projection, out=projection)
    projection += 1
    return np.reciprocal(projection, out=projection)


def unit_scale(
    tiles: Iterable[tuple[slice, slice, Array]], centre: Array, weights: Array, epsilon: float
) -> float:
    """The θ that gives the centred projections a weighted root mean square of 1."""
    total = 0.0
    for rows, units, tile in tiles:
        centred = tile - centre[units]
        total += weights[rows] @ np.einsum("ij,ij->i", centred, centred)
    spread = np.sqrt(total / weights.sum() / len(centre))
    # Constant features leave rounding error alone, which must not be magnified.
    return float(1 / spread) if spread > 16 * epsilon * np.sqrt(np.mean(centre**2)) else 1.0


class GCNRWClassifier(NodeClassifier):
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
        with three or more are scored; with none, the candidate nearest to 1 wins.
    n_hops : int, default=2
        The smoothing power :math:`k`; 0 ignores the edges.
    hidden_bias : bool, default=True
        False drops :math:`m` and :math:`b`. That is the published formula, which can learn
        only a constant plus an odd function.
    class_weight : dict or "balanced", default=None
        A factor on the sample weights of each class.
    random_state : int, RandomState or None, default=None
        Seeds :math:`W` and :math:`b`.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    hidden_weights_ : ndarray of shape (n_features, n_hidden)
        :math:`W`. It is float32 if the features are, and so is the hidden layer.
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
    n_features_in_ : int
        The number of features, or of nodes if there are none.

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

    def __init__(
        self,
        n_hidden: int = 4000,
        *,
        weight_scale: float | str = "scale",
        alpha: Any = "auto",
        n_hops: int = 2,
        hidden_bias: bool = True,
        class_weight: Any = None,
        random_state: Seed = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.weight_scale = weight_scale
        self.alpha = alpha
        self.n_hops = n_hops
        self.hidden_bias = hidden_bias
        self.class_weight = class_weight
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
            Their weights in the loss.

        Returns
        -------
        self
        """
        with fresh_fit(self):
            self._fit(X, y, sample_weight)
        return self

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> None:
        alphas = self._check_parameters()
        samples, targets = self._read_training(X, y, sample_weight)
        samples = samples._replace(rows=targets.rows)
        dtype = samples.features.dtype.type
        rng = np.random.default_rng(draw_seed(self.random_state))
        weights = draw_weights(rng, self.n_features_in_, self.n_hidden, dtype)
        bias, centre = np.zeros((2, self.n_hidden))
        if self.hidden_bias:
            bias = rng.uniform(-1, 1, self.n_hidden)
            mean = smoothed_mean(samples, self.n_hops, targets.weights)
            centre = (mean.astype(dtype) @ weights).astype(np.float64)

        projector = Projector(samples, self.n_hops, self.n_hidden, dtype)
        self.solver_ = "dual" if projector.n_rows < self.n_hidden else "primal"
        # The dual's projection is smaller than n_hidden², so it is computed once and kept.
        kept = projector.project(weights) if self.solver_ == "dual" else None
        if self.weight_scale == "scale":
            whole = slice(None)
            tiles = projector.tiles(weights) if kept is None else [(whole, whole, kept)]
            scale = unit_scale(tiles, centre, targets.weights, float(np.finfo(dtype).eps))
        else:
            scale = float(self.weight_scale)
        offset = bias - scale * centre
        roots = np.sqrt(targets.weights)[:, None]

        def hidden_rows() -> Iterator[tuple[slice, Array]]:
            for rows, block in (
                projector.row_blocks(weights) if kept is None else [(slice(None), kept)]
            ):
                block *= scale
                yield rows, np.multiply(activate(block, offset), roots[rows], out=block)

        Y = np.eye(len(self.classes_))[targets.codes] * roots
        alphas, scored = _candidates(alphas, targets)
        if kept is None:
            beta, alpha = solve_primal(hidden_rows, Y, alphas, scored)
        else:
            beta, alpha = solve_dual(next(hidden_rows())[1], Y, alphas, scored)
        weights *= scale
        self.coef_, self.alpha_, self.weight_scale_ = beta.T.copy(), float(alpha), scale
        self.hidden_offset_, self.hidden_weights_ = offset.astype(dtype), weights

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
        samples = self._read(X)
        weights = self.hidden_weights_
        projector = Projector(samples, self.n_hops, weights.shape[1], weights.dtype.type)
        beta = self.coef_.T.astype(weights.dtype, order="C")
        scores = np.zeros((projector.n_rows, len(self.classes_)))
        for rows, units, tile in projector.tiles(weights):
            scores[rows] += activate(tile, self.hidden_offset_[units]) @ beta[units]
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


def _candidates(alphas: Array, targets: Targets) -> tuple[Array, Array]:
    """The values of λ to try, and the mask of the rows that score them."""
    scored = np.bincount(targets.codes)[targets.codes] >= MIN_SCORED_CLASS
    return (alphas if scored.any() else alphas[[np.abs(np.log(alphas)).argmin()]]), scored
