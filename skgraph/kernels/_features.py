"""The transformer that exposes a sampled kernel's features."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from skgraph._checks import fresh_fit
from skgraph._typing import Matrix
from skgraph.graph import Graph
from skgraph.kernels._base import GraphTransformer
from skgraph.kernels._sampled import SampledKernel
from skgraph.kernels._walk_kernel import check_diagonal


class KernelFeatures(GraphTransformer):
    r"""The explicit features of a sampled kernel, for linear models on many graphs.

    :math:`\Phi(X)\,\Phi(X_\mathrm{fit})^\top` equals the kernel's ``transform(X)`` with the
    biased diagonal. Time and memory are linear in the number of graphs. Words unseen at `fit`
    get no column but count in the norm, so the product of two new graphs can be too small.

    Parameters
    ----------
    kernel : MCRWKernel or GVoysKernel
        The first gives sparse features, and the second dense ones.

    Attributes
    ----------
    kernel_ : MCRWKernel or GVoysKernel
        A clone that holds the seed, ``noise_`` and the meaning of the columns, but no graph.
    n_components_ : int
        The number of columns.

    See Also
    --------
    WalkProfileVectorizer : Exact counts with readable names, which also read node features.
    MCRWKernel, GVoysKernel : The Gram matrices of these features.

    References
    ----------
    Choromanski, Reid, Sehanobish and Dubey, "Optimal Time Complexity Algorithms for Computing
    General Random Walk Graph Kernels on Sparse Graphs", arXiv:2410.10368, 2024.

    Examples
    --------
    >>> from skgraph import GVoysKernel, KernelFeatures
    >>> from skgraph.datasets import make_graphs
    >>> graphs = make_graphs(6, 20, random_state=0)
    >>> KernelFeatures(GVoysKernel(random_state=0)).fit_transform(graphs).shape
    (6, 500)
    """

    def __init__(self, kernel: SampledKernel) -> None:
        self.kernel = kernel

    def fit(self, X: Any, y: Any = None) -> Self:
        """Draw the seed, and learn the columns.

        Parameters
        ----------
        X : sequence of graphs
            As for the kernel.
        y : None
            Ignored.

        Returns
        -------
        self
        """
        self._fit(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Matrix:
        """Fit, and return the features. They equal ``fit(X).transform(X)``.

        Parameters
        ----------
        X : sequence of graphs
            As for the kernel.
        y : None
            Ignored.

        Returns
        -------
        ndarray or csr_array of shape (n_graphs, n_components)
        """
        return self._fit(X, y)

    def transform(self, X: Any) -> Matrix:
        """Return the features.

        Parameters
        ----------
        X : sequence of graphs
            As for the kernel.

        Returns
        -------
        ndarray or csr_array of shape (n_graphs, n_components)
        """
        check_is_fitted(self)
        return _features(self.kernel_, self.kernel_._read(X, fitting=False), fitting=False)

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def _fit(self, X: Any, y: Any) -> Matrix:
        with fresh_fit(self):
            if not isinstance(self.kernel, SampledKernel):
                raise TypeError(
                    f"kernel must be an MCRWKernel or a GVoysKernel; got {self.kernel!r}. "
                    "The features of WalkProfileKernel come from WalkProfileVectorizer."
                )
            kernel = clone(self.kernel)
            features = _features(kernel, kernel._begin(X, y), fitting=True)
            self.kernel_, self.n_components_ = kernel, features.shape[1]
        return features


def _features(kernel: SampledKernel, graphs: list[Graph], fitting: bool) -> Matrix:
    embedding = kernel._embed(graphs, kernel._preprocessing(), fitting)
    features, squared_norms, *_ = embedding
    check_diagonal(squared_norms, kernel.normalize)
    if fitting:
        kernel._measure_noise(embedding, graphs)
    if not kernel.normalize:
        return features
    norms = np.sqrt(squared_norms)
    if isinstance(features, np.ndarray):
        return features / norms[:, None]
    features.data /= np.repeat(norms, np.diff(features.indptr))
    return features
