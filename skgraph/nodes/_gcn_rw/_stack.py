"""What the stacked classifier and regressor share: a ridge for each view, and their weights."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import nnls
from sklearn.utils.validation import check_is_fitted
from tqdm import tqdm

from skgraph._checks import check_count, check_n_jobs, draw_seed
from skgraph._typing import Array, Seed
from skgraph.nodes._base import NodeEstimator, Nodes
from skgraph.nodes._common import NumpyDevice, check_scores, open_device
from skgraph.nodes._gcn_rw._column_scaling import learn_scaling
from skgraph.nodes._gcn_rw._identities import landmarks, warn_of_another_graph
from skgraph.nodes._gcn_rw._projection import slices
from skgraph.nodes._gcn_rw._ridge import AUTO_ALPHAS, RidgeTask, Solution, solve_dual, solve_primal
from skgraph.nodes._gcn_rw._views import Architecture, Views

# On a graph with more nodes, the views are held in single precision, which halves their cost.
MAX_DOUBLE_NODES = 2000
RIDGE_BLOCK_ROWS = 4096


def fit_view(device: NumpyDevice, view: Any, Y: Array, weights: Array, dtype: Any) -> Solution:
    """A ridge with a free intercept on a centred view and centred targets."""
    roots = np.sqrt(weights)[:, None]
    intercept = roots[:, 0] / np.linalg.norm(roots)
    task = RidgeTask(Y * roots, AUTO_ALPHAS, np.ones(len(Y), dtype=bool), intercept)
    H = view if (weights == 1).all() else view * device.put(roots, dtype)
    if len(H) <= H.shape[1]:
        solution = solve_dual(device, H, task)
    else:
        blocks = [(rows, H[rows]) for rows in slices(len(H), RIDGE_BLOCK_ROWS)]
        solution = solve_primal(device, partial(iter, blocks), task, dtype)
    assert solution.residuals is not None
    return solution._replace(residuals=solution.residuals / roots)


def weigh_views(predictions: Array, Y: Array, weights: Array) -> Array:
    """Nonnegative least squares of Y on each view's leave-one-out predictions, all centred."""
    roots = np.sqrt(weights)[:, None]
    columns = (predictions * roots).reshape(len(predictions), -1).T
    return nnls(columns, (Y * roots).ravel(), maxiter=100 * len(predictions))[0]


class Stack(NodeEstimator):
    n_hidden: int
    hops: Any
    n_layers: int
    n_jobs: int | None
    device: str
    random_state: Seed
    verbose: int

    def _check_parameters(self) -> None:
        check_count(self.n_hidden, "n_hidden")
        check_count(self.n_layers, "n_layers", 0)
        check_n_jobs(self.n_jobs)
        if isinstance(self.hops, str) or not isinstance(self.hops, Iterable):
            raise TypeError(f"hops must list some depths, such as (0, 2, 8); got {self.hops!r}.")
        for k in self.hops:
            check_count(k, "Each of hops", 0)

    def _fit_stack(self, nodes: Nodes, rows: Array, Y: Array, weights: Array) -> Array:
        """Fit on sorted, distinct rows whose weights have the mean 1.

        Returns their leave-one-out predictions.
        """
        if len(rows) < 2:
            raise ValueError("Leaving a node out needs two of positive weight; got 1 sample.")
        graph, features, _ = nodes
        device = open_device(self.device, self.n_jobs)
        architecture = Architecture(
            int(self.n_hidden),
            tuple(sorted(set(map(int, self.hops)))),
            int(self.n_layers),
            ("in", "out") if graph.directed else ("undirected",),
            "float64" if graph.n_nodes <= MAX_DOUBLE_NODES else "float32",
            draw_seed(self.random_state),
            None if features is None else learn_scaling(features),
        )
        self.architecture_ = architecture._asdict()
        self.landmarks_ = landmarks(graph) if features is None else np.empty(0)
        self.intercept_ = np.average(Y, axis=0, weights=weights)
        centred, names = Y - self.intercept_, architecture.view_names()

        self.standardization_: dict[str, Array] = {}
        views = Views(architecture, self.standardization_, graph, features, rows, device, weights)
        progress = tqdm(
            views.compute(names),
            type(self).__name__,
            len(names),
            unit="view",
            disable=not self.verbose,
        )
        dtype = np.dtype(architecture.dtype)
        fits = {name: fit_view(device, view, centred, weights, dtype) for name, view in progress}

        predictions = np.array([centred - fit.residuals for fit in fits.values()])
        shares = weigh_views(check_scores(predictions), centred, weights)
        self.view_weights_ = dict(zip(fits, shares.tolist(), strict=True))
        self.alphas_ = {name: float(fit.alpha) for name, fit in fits.items()}
        self.coefs_ = {name: fit.coef for name, fit in fits.items()}
        return self.intercept_ + np.tensordot(shares, predictions, 1)

    def _scores(self, X: Any) -> Array:
        """The weighted sum of the views' predictions. Those of weight 0 are not computed."""
        check_is_fitted(self)
        graph, features, rows = self._read_nodes(X, reset=False)
        shares = {name: share for name, share in self.view_weights_.items() if share}
        if any(name.startswith("identity") for name in shares):
            warn_of_another_graph(graph, self.landmarks_)
        rows, positions = np.unique(rows, return_inverse=True)
        architecture, device = Architecture(**self.architecture_), NumpyDevice(self.n_jobs)
        views = Views(architecture, self.standardization_, graph, features, rows, device)
        scores = np.tile(self.intercept_, (len(rows), 1))
        for name, view in views.compute(shares):
            scores += self.view_weights_[name] * (view @ self.coefs_[name].astype(view.dtype))
            del view  # The next one can then take its memory.
        return check_scores(scores)[positions]
