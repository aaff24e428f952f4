"""Figures of a fitted GPR-GNN. Drawing them needs matplotlib, from the `plot` extra."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from skgraph._checks import import_optional
from skgraph.nodes import GPRGNNClassifier

__all__ = ["GammaDisplay", "LossCurveDisplay"]


def _network(estimator: Any) -> GPRGNNClassifier:
    check_is_fitted(estimator)
    if hasattr(estimator, "best_estimator_"):
        return _network(estimator.best_estimator_)
    if isinstance(estimator, Pipeline):
        return _network(estimator[-1])
    if not isinstance(estimator, GPRGNNClassifier):
        raise TypeError(f"Expected a GPRGNNClassifier; got {type(estimator).__name__}.")
    return estimator


def _counting_axes(ax: Any) -> Any:
    """`ax`, or new axes, with whole numbers along the bottom."""
    if ax is None:
        ax = import_optional("matplotlib.pyplot", "plot", "Plotting").subplots()[1]
    ax.locator_params(axis="x", integer=True)
    return ax


class GammaDisplay:
    r"""Bars of GPR-GNN's learned weight :math:`\gamma_k` for each hop :math:`k`.

    Large weights of one sign mean that neighbours are alike, and alternating signs that they
    differ. The overall sign means nothing, since the network can flip it.

    Parameters
    ----------
    gamma : array-like of shape (n_hops + 1,)
        The weights.

    Attributes
    ----------
    bars_ : matplotlib.container.BarContainer
        The bars.
    ax_, figure_ : matplotlib Axes and Figure
        Where they are drawn.

    Examples
    --------
    >>> from skgraph import GPRGNNClassifier
    >>> from skgraph.datasets import make_csbm
    >>> from skgraph.plot import GammaDisplay
    >>> model = GPRGNNClassifier(max_iter=20).fit(*make_csbm(100))
    >>> len(GammaDisplay.from_estimator(model).bars_)
    11
    """

    def __init__(self, gamma: Any) -> None:
        self.gamma = gamma

    @classmethod
    def from_estimator(cls, estimator: Any, *, ax: Any = None, **kwargs: Any) -> Self:
        """Draw the weights of a fitted model.

        Parameters
        ----------
        estimator : GPRGNNClassifier
            Or a Pipeline or search that ends in one.
        ax, **kwargs
            As for :meth:`plot`.

        Returns
        -------
        GammaDisplay
        """
        return cls(_network(estimator).gamma_).plot(ax, **kwargs)

    def plot(self, ax: Any = None, **kwargs: Any) -> Self:
        """Draw the bars.

        Parameters
        ----------
        ax : matplotlib Axes, default=None
            Where to draw; by default in a new figure.
        **kwargs
            Passed to ``Axes.bar``.

        Returns
        -------
        self
        """
        ax = _counting_axes(ax)
        self.bars_ = ax.bar(np.arange(len(self.gamma)), self.gamma, **kwargs)
        ax.axhline(0, color="black", linewidth=0.8)
        ax.set(xlabel="Hop k", ylabel=r"Weight $\gamma_k$")
        self.ax_, self.figure_ = ax, ax.figure
        return self


class LossCurveDisplay:
    """GPR-GNN's training and validation cross-entropy at each epoch.

    The training loss is measured under dropout, so it is noisier and may be the higher one.

    Parameters
    ----------
    loss_curve : sequence of float
        The training loss.
    validation_loss_curve : sequence of float, default=()
        The validation loss, if there is one.

    Attributes
    ----------
    lines_ : list of matplotlib.lines.Line2D
        The training curve, then any validation curve.
    ax_, figure_ : matplotlib Axes and Figure
        Where they are drawn.

    Examples
    --------
    >>> from skgraph import GPRGNNClassifier
    >>> from skgraph.datasets import make_csbm
    >>> from skgraph.plot import LossCurveDisplay
    >>> model = GPRGNNClassifier(max_iter=20).fit(*make_csbm(100))
    >>> [line.get_label() for line in LossCurveDisplay.from_estimator(model).lines_]
    ['Training', 'Validation']
    """

    def __init__(
        self, loss_curve: Sequence[float], validation_loss_curve: Sequence[float] = ()
    ) -> None:
        self.loss_curve = loss_curve
        self.validation_loss_curve = validation_loss_curve

    @classmethod
    def from_estimator(cls, estimator: Any, *, ax: Any = None, **kwargs: Any) -> Self:
        """Draw the curves of a fitted model.

        Parameters
        ----------
        estimator : GPRGNNClassifier
            Or a Pipeline or search that ends in one.
        ax, **kwargs
            As for :meth:`plot`.

        Returns
        -------
        LossCurveDisplay
        """
        network = _network(estimator)
        return cls(network.loss_curve_, network.validation_loss_curve_).plot(ax, **kwargs)

    def plot(self, ax: Any = None, **kwargs: Any) -> Self:
        """Draw the curves.

        Parameters
        ----------
        ax : matplotlib Axes, default=None
            Where to draw; by default in a new figure.
        **kwargs
            Passed to ``Axes.plot``.

        Returns
        -------
        self
        """
        ax = _counting_axes(ax)
        curves = {"Training": self.loss_curve, "Validation": self.validation_loss_curve}
        self.lines_ = [
            ax.plot(np.arange(1, len(curve) + 1), curve, **({"label": name} | kwargs))[0]
            for name, curve in curves.items()
            if len(curve)
        ]
        ax.set(xlabel="Epoch", ylabel="Cross-entropy")
        ax.legend()
        self.ax_, self.figure_ = ax, ax.figure
        return self
