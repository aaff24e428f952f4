"""The splitter of the GPR-GNN protocol."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_consistent_length, column_or_1d

from skgraph._checks import check_count, check_number, draw_seed
from skgraph._typing import Array, Seed
from skgraph.graph import refuse_other_order

__all__ = ["ClassBalancedSplit"]


class ClassBalancedSplit(BaseCrossValidator):
    """Random splits that train on as many nodes from each class.

    Of :math:`N` nodes in :math:`C` classes, training takes ``round(train_size * N / C)``
    from each class, or all of a smaller one. Validation takes ``round(validation_size * N)``
    of the rest, and the others are the test nodes. A split costs :math:`O(NC)`.

    Parameters
    ----------
    n_splits : int, default=10
        The number of independent splits.
    train_size, validation_size : float
        Shares of all nodes.
    random_state : int, RandomState or None, default=None
        With an int, every call yields the same splits.

    Examples
    --------
    >>> from skgraph.model_selection import ClassBalancedSplit
    >>> y = [0] * 80 + [1] * 20
    >>> splitter = ClassBalancedSplit(train_size=0.2, validation_size=0.3, random_state=0)
    >>> train, validation, test = next(splitter.split_with_validation(y, y))
    >>> len(train), len(validation), len(test), sum(y[node] for node in train)
    (20, 30, 50, 10)
    """

    def __init__(
        self,
        n_splits: int = 10,
        *,
        train_size: float,
        validation_size: float,
        random_state: Seed = None,
    ) -> None:
        self.n_splits = n_splits
        self.train_size = train_size
        self.validation_size = validation_size
        self.random_state = random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return `n_splits`; the arguments are ignored."""
        return self.n_splits

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Array, Array]]:
        """Yield the (train, test) of :meth:`split_with_validation`; validation is in neither."""
        for train, _, test in self.split_with_validation(X, y):
            yield train, test

    def split_with_validation(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Yield the positions of the training, validation and test nodes.

        Parameters
        ----------
        X : NodeSet or array-like of length n_samples
            The samples.
        y : array-like of shape (n_samples,)
            Their classes.
        groups : None
            Ignored.

        Yields
        ------
        train, validation, test : ndarray of int
        """
        check_count(self.n_splits, "n_splits")
        check_number(self.train_size, "train_size", 0, 1, "()")
        check_number(self.validation_size, "validation_size", 0, 1, "[)")
        if y is None:
            raise ValueError("ClassBalancedSplit needs the classes y.")
        check_consistent_length(X, y)
        refuse_other_order(X, y)
        _, codes, counts = np.unique(column_or_1d(y), return_inverse=True, return_counts=True)
        per_class = round(self.train_size * len(codes) / len(counts))
        n_validation = round(self.validation_size * len(codes))
        if per_class == 0:
            raise ValueError(f"train_size={self.train_size} takes no node from a class; raise it.")
        if np.minimum(counts, per_class).sum() + n_validation >= len(codes):
            raise ValueError("train_size and validation_size leave no test nodes; lower them.")
        rng = np.random.default_rng(draw_seed(self.random_state))
        for _ in range(self.n_splits):
            in_train = np.zeros(len(codes), dtype=bool)
            for code in range(len(counts)):
                in_train[rng.permutation(np.flatnonzero(codes == code))[:per_class]] = True
            rest = rng.permutation(np.flatnonzero(~in_train))
            yield (
                np.flatnonzero(in_train),
                np.sort(rest[:n_validation]),
                np.sort(rest[n_validation:]),
            )
