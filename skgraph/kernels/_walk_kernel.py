"""What the random-walk kernels share: their parameters, and normalisation."""

import warnings
from abc import abstractmethod
from typing import Any, NamedTuple, TypeVar

import numpy as np

from skgraph._checks import (
    check_choice,
    check_count,
    check_flag,
    check_number,
)
from skgraph._typing import Array
from skgraph.graph import Attributes, Graph
from skgraph.kernels._base import GraphKernel
from skgraph.kernels._common import (
    BOUNDARIES,
    KINDS,
    MAX_EXP_DECAY,
    Preprocessing,
    divide_by_norms,
    fill_copies,
)

NEARLY_ONE = 0.999

_SHARED_PARAMETERS = r"""kind : {"geom", "exp"}, default="geom"
        Walks of :math:`k` steps weigh :math:`\mu_k = \lambda^k`, or :math:`\lambda^k / k!`.
    decay : float, default=0.5
        :math:`\lambda`. A larger one gives long walks more weight.
    node_label, edge_label : str or None, default="label"
        The networkx or PyG attribute that holds the labels. None ignores those of any input.
    weight : str or None, default="weight"
        The attribute that holds the edge weights. None ignores them.
    wl_iterations : int, default=0
        Rounds that replace each node's label by it and its out-neighbours' labels.
    degree_label : bool, default=True
        Whether to join each node's number of out-neighbours to its label.
    boundary : {"uniform", "degree", "random", "normal", "ones"} or callable, default="uniform"
        The weights :math:`v` of first and :math:`w` of last nodes. A callable maps a
        :class:`Graph` to ``(v, w)``, which are not rescaled.
    normalize : bool, default=True
        Whether to divide by :math:`\sqrt{K(G, G) K(H, H)}`.
    random_state : int, RandomState or None, default=None
        Draws depend on it and on each graph's content, never on the batch.
    n_jobs : int, default=None
        The number of joblib workers, which are threads unless you choose a backend.
    verbose : int, default=0
        Whether to show a progress bar."""

_SHARED_ATTRIBUTES = """diagonal_ : ndarray of shape (n_fitted,)
        :math:`K(G, G)` of each fitted graph, before normalisation.
    keys_ : ndarray of shape (n_fitted,)
        A hash of each fitted graph's content.
    known_labels_ : dict of ndarray
        Hashes of the fitted node and edge labels. New graphs that share none get a warning.
    seed_ : int
        The seed drawn at `fit`."""

Documented = TypeVar("Documented", bound=type)


def document_shared(kernel: Documented) -> Documented:
    """Fill the shared parameters and attributes into a kernel's docstring."""
    text = kernel.__doc__ or ""
    for mark, part in (("{parameters}", _SHARED_PARAMETERS), ("{attributes}", _SHARED_ATTRIBUTES)):
        # Python strips the indentation of docstrings from version 3.13 on.
        text = text.replace(mark, part if f"    {mark}" in text else part.replace("\n    ", "\n"))
    kernel.__doc__ = text
    return kernel


class Diagonal(NamedTuple):
    """Each graph's raw K(G, G), and the hash of its content, which finds its copies."""

    values: Array
    keys: Array


def check_diagonal(diagonal: Array, normalize: bool) -> None:
    if not (finite := np.isfinite(diagonal)).all():
        raise ValueError(
            f"Graph {finite.argmin()}: its kernel value overflows. Lower decay, or scale the "
            "weights or the boundary down."
        )
    if normalize and not (positive := diagonal > 0).all():
        raise ValueError(
            f"Graph {positive.argmin()} has K(G, G) = 0, so it cannot be normalised. Give it a "
            "boundary that its walks reach, sample more, or pass normalize=False."
        )


class WalkKernel(GraphKernel):
    kind: str
    decay: float
    wl_iterations: int
    degree_label: bool
    boundary: Any
    normalize: bool

    @abstractmethod
    def _learn(self, graphs: list[Graph], preprocessing: Preprocessing) -> Diagonal:
        """Store what comparing with these graphs needs."""

    @abstractmethod
    def _compare_fitted(self, preprocessing: Preprocessing) -> Array:
        """The raw Gram of the fitted graphs. Entries between equal graphs are filled in later."""

    @abstractmethod
    def _compare(self, graphs: list[Graph], preprocessing: Preprocessing) -> tuple[Array, Diagonal]:
        """The raw values between these graphs and the fitted ones."""

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "diagonal_")

    @property
    def _n_features_out(self) -> int:
        return len(self.diagonal_)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice(self.kind, "kind", KINDS)
        if self.kind == "exp":
            check_number(self.decay, "decay", 0, MAX_EXP_DECAY)
        else:
            check_number(self.decay, "decay", 0, 1 if self._is_stochastic() else np.inf, "[)")
        check_count(self.wl_iterations, "wl_iterations", 0)
        check_flag(self.degree_label, "degree_label")
        check_flag(self.normalize, "normalize")
        if not callable(self.boundary):
            check_choice(self.boundary, "boundary", BOUNDARIES)

    def _attributes(self) -> Attributes:
        return super()._attributes()._replace(ignores_features=True)

    def _is_stochastic(self) -> bool:
        """Whether the rows of the transition matrix sum to at most 1."""
        return True

    def _preprocessing(self) -> Preprocessing:
        node_labels, edge_labels = self.node_label is not None, self.edge_label is not None
        labels = node_labels, edge_labels, int(self.wl_iterations), bool(self.degree_label)
        return Preprocessing(
            *labels, not any(labels) and self._is_stochastic(), self.boundary, self.seed_
        )

    def _fit(self, graphs: list[Graph]) -> None:
        self._fit_with(graphs, self._preprocessing())

    def _fit_gram(self, graphs: list[Graph]) -> Array:
        return self._warn_if_constant(self._gram_with(graphs, self._preprocessing()), graphs)

    def _fit_pair(self, graphs: list[Graph]) -> Array:
        return self._gram_with(graphs, self._preprocessing()._replace(independent=True))

    def _transform(self, graphs: list[Graph]) -> Array:
        gram, diagonal = self._compare(graphs, self._preprocessing())
        check_diagonal(diagonal.values, self.normalize)
        gram = self._finish(gram, diagonal)
        is_relabelled = self.wl_iterations or self.degree_label
        if is_relabelled and not (gram[0].any() or gram.any() or self._unshared_labels(graphs)):
            setting = "Lower wl_iterations" if self.wl_iterations else "Pass degree_label=False"
            warnings.warn(
                "Joined with their neighbourhoods, the labels of these graphs match none of the "
                f"fitted ones, so every entry is 0. {setting}, or use WalkProfileKernel.",
                stacklevel=4,
            )
        return self._warn_if_constant(gram, graphs)

    def _fit_with(self, graphs: list[Graph], preprocessing: Preprocessing) -> Diagonal:
        diagonal = self._learn(graphs, preprocessing)
        check_diagonal(diagonal.values, self.normalize)
        self.diagonal_, self.keys_ = diagonal
        return diagonal

    def _gram_with(self, graphs: list[Graph], preprocessing: Preprocessing) -> Array:
        diagonal = self._fit_with(graphs, preprocessing)
        return self._finish(self._compare_fitted(preprocessing), diagonal)

    def _finish(self, gram: Array, diagonal: Diagonal) -> Array:
        if self.normalize:
            divide_by_norms(gram, diagonal.values, self.diagonal_, self.n_jobs)
        values = np.ones(len(self.keys_)) if self.normalize else self.diagonal_
        fill_copies(gram, diagonal.keys, self.keys_, values)
        return gram

    def _must_be_constant(self, graphs: list[Graph]) -> bool:
        """Sampling noise can hide what these settings make certain."""
        if not (self.normalize and self._preprocessing().absorbing):
            return False
        if self.boundary == "degree":
            return not any(graph.directed for graph in graphs)
        return self.boundary in ("uniform", "ones")

    def _warn_if_constant(self, gram: Array, graphs: list[Graph]) -> Array:
        if not self.normalize or gram.shape[1] < 2:
            return gram
        if self._must_be_constant(graphs) or (
            gram[0].min() >= NEARLY_ONE and gram.min() >= NEARLY_ONE
        ):
            unused = {
                "node_label": self.node_label is None,
                "degree_label=True": not self.degree_label,
                "wl_iterations=1": not self.wl_iterations,
                "normalize=False": True,
            }
            warnings.warn(
                "The normalised Gram matrix is nearly constant, but for any sampling noise, so "
                f"it cannot tell these graphs apart. Try {' or '.join(filter(unused.get, unused))}"
                ", or WalkProfileKernel.",
                stacklevel=4,
            )
        return gram
