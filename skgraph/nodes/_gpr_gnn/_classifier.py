"""The generalised PageRank graph neural network."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from tqdm import tqdm

from skgraph._checks import (
    check_choice,
    check_count,
    check_flag,
    check_number,
    draw_seed,
    fresh_fit,
)
from skgraph._typing import Array, Seed
from skgraph.graph import NodeSet
from skgraph.nodes._base import SmoothingClassifier
from skgraph.nodes._common import (
    NumpyDevice,
    Samples,
    Targets,
    check_labels,
    check_scores,
    join_edgeless,
    open_device,
)
from skgraph.nodes._gpr_gnn._adam import Adam
from skgraph.nodes._gpr_gnn._input import share_a_graph, surroundings, warn_of_a_large_column
from skgraph.nodes._gpr_gnn._network import CrossEntropy, Masks, Network, Weights


def initial_gamma(init: Any, alpha: float, n_hops: int, rng: np.random.Generator) -> Array:
    if not isinstance(init, str):
        gamma = np.array(init, dtype=np.float64)
        if gamma.shape != (n_hops + 1,) or not np.isfinite(gamma).all():
            raise ValueError(f"An array init must hold n_hops + 1 = {n_hops + 1} finite numbers.")
        return gamma
    check_choice(init, "init", ["sgc", "ppr", "nppr", "random"])
    hops = np.arange(n_hops + 1.0)
    if init == "sgc":
        return (hops == n_hops).astype(np.float64)
    if init == "ppr":
        check_number(alpha, "init_alpha", 0, 1)
        return np.where(hops < n_hops, alpha, 1) * (1 - alpha) ** hops
    # The published bound on the random draws cancels in the division.
    gamma = alpha**hops if init == "nppr" else rng.uniform(-1, 1, n_hops + 1)
    return gamma / np.abs(gamma).sum()


def initial_layer(n_in: int, n_out: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Weights and biases uniform on ±1/sqrt(n_in), as in the published code."""
    bound = n_in**-0.5
    return rng.uniform(-bound, bound, (n_in, n_out)), rng.uniform(-bound, bound, n_out)


def hold_out(codes: Array, fraction: float, rng: np.random.Generator) -> Array:
    """A mask of floor(fraction · count) random members of each class."""
    held = np.zeros(len(codes), dtype=bool)
    for code in np.unique(codes):
        members = rng.permutation(np.flatnonzero(codes == code))
        # The margin keeps a product such as 0.29 · 100 from rounding down to 28.
        held[members[: min(int(fraction * len(members) + 1e-9), len(members) - 1)]] = True
    return held


class GPRGNNClassifier(SmoothingClassifier):
    r"""Generalised PageRank graph neural network, which learns how far to look.

    With :math:`\hat A = D^{-1/2}(A + I)D^{-1/2}` and a two-layer ReLU network :math:`f`,

    .. math:: P = \operatorname{softmax}\Big(\sum_{k=0}^{K} \gamma_k \hat A^k f(X)\Big).

    The :math:`\gamma_k` are learned and may be negative, so it also suits graphs whose
    neighbours tend to differ. An epoch takes time linear in the edges and in the stored
    features. See :doc:`/guide/nodes`.

    Parameters
    ----------
    n_hidden : int, default=64
        The number of hidden units in :math:`f`.
    n_hops : int, default=10
        :math:`K`; 0 ignores the edges.
    init : {"ppr", "sgc", "nppr", "random"} or array of shape (n_hops + 1,), default="ppr"
        The starting :math:`\gamma`. "ppr" is :math:`\alpha(1-\alpha)^k`, with
        :math:`(1-\alpha)^K` last. "sgc" is 1 at :math:`K`. "nppr" is :math:`\alpha^k` and
        "random" is uniform around 0, each divided by its L1 norm.
    init_alpha : float, default=0.1
        :math:`\alpha`.
    dropout : float, default=0.5
        The dropout rate before each layer of :math:`f`.
    propagation_dropout : float, default=0.5
        The dropout rate between :math:`f` and the propagation.
    learning_rate : float, default=0.01
        Adam's step size.
    weight_decay : float, default=5e-4
        The L2 penalty on :math:`f`; :math:`\gamma` has none.
    max_iter : int, default=1000
        The most epochs.
    early_stopping : bool, default=True
        Whether to keep the weights of the lowest validation loss, and stop when it rises.
        Otherwise, or with no validation nodes, the last of `max_iter` epochs is kept.
    n_iter_no_change : int, default=200
        Once past this many epochs, stop when the validation loss exceeds the mean of this
        many before it.
    validation_fraction : float, default=0.2
        The share of each class, rounded down, held out when `fit` gets no ``X_val``.
    class_weight : dict or "balanced", default=None
        A factor on the sample weights of each class, in both losses.
    device : str, default="cpu"
        Where to train. "cuda" needs torch, and draws other dropout masks. Prediction runs on
        the CPU.
    random_state : int, RandomState or None, default=None
        Seeds the starting weights, the dropout and the held-out nodes.
    verbose : int, default=0
        Whether to show a progress bar.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    gamma_ : ndarray of shape (n_hops + 1,)
        The learned weight of each hop.
    hidden_weights_, hidden_bias_ : ndarray of shape (n_features, n_hidden) and (n_hidden,)
        The first layer.
    output_weights_, output_bias_ : ndarray of shape (n_hidden, n_classes) and (n_classes,)
        The second layer.
    loss_curve_, validation_loss_curve_ : list of float
        The cross-entropy at each epoch. The second is empty without validation nodes.
    n_iter_ : int
        The number of epochs run.
    class_weight_ : ndarray of shape (n_classes,)
        The factor of each class.
    featureless_graph_ : Graph or None
        The training graph if it had no features; only it can then be predicted.
    fitted_with_edges_ : bool
        Whether the fit read any edge. If so, predicting a plain array warns.
    n_features_in_ : int
        The number of features, or of nodes if there are none.

    See Also
    --------
    StackedGCNRWClassifier : Also finds out how far to look, in closed form.
    skgraph.plot.GammaDisplay : Draws the learned weights.

    References
    ----------
    Chien, Peng, Li and Milenkovic, "Adaptive Universal Generalized PageRank Graph Neural
    Network", arXiv:2006.07988.

    Examples
    --------
    >>> from skgraph import GPRGNNClassifier
    >>> from skgraph.datasets import make_csbm
    >>> X, y = make_csbm(400, homophily=0.05, random_state=0)
    >>> model = GPRGNNClassifier(max_iter=200, random_state=0).fit(X[:200], y[:200])
    >>> model.gamma_.shape, model.score(X[200:], y[200:]) > 0.9
    ((11,), True)
    """

    def __init__(
        self,
        n_hidden: int = 64,
        *,
        n_hops: int = 10,
        init: Any = "ppr",
        init_alpha: float = 0.1,
        dropout: float = 0.5,
        propagation_dropout: float = 0.5,
        learning_rate: float = 0.01,
        weight_decay: float = 5e-4,
        max_iter: int = 1000,
        early_stopping: bool = True,
        n_iter_no_change: int = 200,
        validation_fraction: float = 0.2,
        class_weight: Any = None,
        device: str = "cpu",
        random_state: Seed = None,
        verbose: int = 0,
    ) -> None:
        self.n_hidden = n_hidden
        self.n_hops = n_hops
        self.init = init
        self.init_alpha = init_alpha
        self.dropout = dropout
        self.propagation_dropout = propagation_dropout
        self.learning_rate = learning_rate
        self.weight_decay = weight_decay
        self.max_iter = max_iter
        self.early_stopping = early_stopping
        self.n_iter_no_change = n_iter_no_change
        self.validation_fraction = validation_fraction
        self.class_weight = class_weight
        self.device = device
        self.random_state = random_state
        self.verbose = verbose

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, *, X_val: Any = None, y_val: Any = None
    ) -> Self:
        """Train the network with Adam on the whole graph.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            The labelled nodes. A plain matrix is a graph with no edges.
        y : array-like of shape (n_samples,)
            Their classes.
        sample_weight : array-like of shape (n_samples,), default=None
            Their weights in the loss.
        X_val : NodeSet, default=None
            Validation nodes, of a graph equal to X's. A matrix if X is one.
        y_val : array-like, default=None
            Their classes.

        Returns
        -------
        self
        """
        with fresh_fit(self):
            self._fit(X, y, sample_weight, X_val, y_val)
        return self

    def _fit(self, X: Any, y: Any, sample_weight: Any, X_val: Any, y_val: Any) -> None:
        self._check_parameters()
        device = open_device(self.device)
        rng = np.random.default_rng(draw_seed(self.random_state))
        gamma = initial_gamma(self.init, self.init_alpha, self.n_hops, rng)
        samples = self._as_samples(X, reset=True)
        train = self._read_classes(X, y, sample_weight, samples.rows)
        warn_of_a_large_column(samples.features, getattr(self, "feature_names_in_", None))
        layers = (
            *initial_layer(self.n_features_in_, self.n_hidden, rng),
            *initial_layer(self.n_hidden, len(self.classes_), rng),
        )
        weights = Weights(*(device.put(array.astype(np.float32)) for array in (*layers, gamma)))

        validation = train.take(np.arange(0))
        if X_val is not None or y_val is not None:
            samples, validation = self._read_validation(X, samples, X_val, y_val)
        elif self.early_stopping:
            held = hold_out(train.codes, self.validation_fraction, rng)
            train, validation = train.take(~held), train.take(held)

        with np.errstate(all="ignore"):  # _train reports a loss that is not finite
            kept = self._train(
                Network(samples, device, np.float32), weights, train, validation, rng
            )
        self.n_iter_ = len(self.loss_curve_)
        self.hidden_weights_, self.hidden_bias_, *rest = kept
        self.output_weights_, self.output_bias_, self.gamma_ = rest

    def _check_parameters(self) -> None:
        for name in ("n_hidden", "max_iter", "n_iter_no_change"):
            check_count(getattr(self, name), name)
        for name in ("dropout", "propagation_dropout", "validation_fraction"):
            check_number(getattr(self, name), name, 0, 1, "[)")
        check_count(self.n_hops, "n_hops", 0)
        check_number(self.init_alpha, "init_alpha")
        check_number(self.learning_rate, "learning_rate", 0, ends="()")
        check_number(self.weight_decay, "weight_decay", 0)
        check_flag(self.early_stopping, "early_stopping")

    def _read_validation(
        self, X: Any, samples: Samples, X_val: Any, y_val: Any
    ) -> tuple[Samples, Targets]:
        if X_val is None or y_val is None:
            raise ValueError("Pass X_val and y_val together.")
        if isinstance(X, NodeSet) or isinstance(X_val, NodeSet):
            if not share_a_graph(X, X_val):
                raise ValueError(
                    "X_val must be nodes of a graph equal to X's. In a Pipeline it skips the "
                    'earlier steps, unless you use Pipeline(transform_input=["X_val"]).'
                )
            rows = X_val.indices
        else:
            # Plain matrices are graphs without edges, so the two join into one such graph.
            extra = self._as_samples(X_val, reset=False)
            rows = extra.rows + samples.features.shape[0]
            samples = join_edgeless(samples, extra)
        y_val = check_labels(X_val, y_val, len(rows), "y_val")
        index = {label: code for code, label in enumerate(self.classes_.tolist())}
        codes = np.array([index.get(label, -1) for label in y_val.tolist()], dtype=np.int64)
        if (codes < 0).all():
            raise ValueError(f"y_val has none of the classes of y, which are {list(index)}.")
        if (codes < 0).any():
            warnings.warn(
                f"y_val has the class {y_val.tolist()[codes.argmin()]!r}, which y lacks, so its "
                "nodes are left out of the validation loss. To learn it, move one of them to X.",
                stacklevel=4,
            )
        validation = Targets(rows, codes, self.class_weight_[codes] * (codes >= 0))
        return samples, validation.take(validation.weights > 0)

    def _train(
        self,
        network: Network,
        weights: Weights,
        train: Targets,
        validation: Targets,
        rng: np.random.Generator,
    ) -> list[Array]:
        """Run the epochs, record both losses, and return the weights to keep."""
        device, patience = network.device, self.n_iter_no_change
        decays = [float(self.weight_decay)] * 4 + [0]
        optimizer = Adam(device.xp, weights, float(self.learning_rate), decays)
        loss = CrossEntropy(device, train, len(self.classes_))
        validation_loss = CrossEntropy(device, validation, len(self.classes_))
        self.loss_curve_: list[float] = []
        self.validation_loss_curve_: list[float] = []
        curve, lowest, best = self.validation_loss_curve_, np.inf, None
        for epoch in tqdm(range(self.max_iter), "GPR-GNN", unit="epoch", disable=not self.verbose):
            masks = network.draw_masks(rng, weights, self.dropout, self.propagation_dropout)
            logits, trace = network.forward(weights, masks)
            value, gradient = loss.value_and_gradient(logits)
            self.loss_curve_.append(_check_finite(value, epoch))
            optimizer.step(network.backward(weights, masks, trace, gradient))
            if not len(validation.rows):
                continue
            value = validation_loss.value(network.forward(weights, Masks())[0])
            curve.append(_check_finite(value, epoch))
            if self.early_stopping:
                if value < lowest:
                    lowest, best = value, [device.fetch(array) for array in weights]
                if epoch >= patience and value > sum(curve[-patience - 1 : -1]) / patience:
                    break
        best = best or [device.fetch(array) for array in weights]
        _check_finite(sum(float(array.sum()) for array in best), epoch)
        return best

    def predict_proba(self, X: Any) -> Array:
        """Return the probability of each class.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            Nodes of the training graph, or of any other with the same features.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
        """
        samples = surroundings(self._read(X), len(self.gamma_) - 1)
        layers = self.hidden_weights_, self.hidden_bias_, self.output_weights_, self.output_bias_
        weights = Weights(*(array.astype(np.float64) for array in (*layers, self.gamma_)))
        logits, _ = Network(samples, NumpyDevice(), np.float64).forward(weights, Masks())
        return softmax(check_scores(logits[samples.rows]), axis=1)

    def predict(self, X: Any) -> Array:
        """Return the most probable class.

        Parameters
        ----------
        X : NodeSet, or matrix of shape (n_samples, n_features)
            Nodes of the training graph, or of any other with the same features.

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def _check_finite(loss: float, epoch: int) -> float:
    if not np.isfinite(loss):
        raise ValueError(
            f"The loss turned NaN or infinite in epoch {epoch + 1}. Lower learning_rate, or "
            "scale the features with NodeFeatureTransformer."
        )
    return loss
