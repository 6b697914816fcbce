"""The shape that the selectors share."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from strokerisk.arrays import Floats, Indices, Mask, Outcome
from strokerisk.errors import InputError
from strokerisk.estimator import Estimator
from strokerisk.folds import OutcomeFolds
from strokerisk.tuning import Candidates


class Selector(SelectorMixin, Estimator):
    """Once fitted, it has:

    Attributes:
        ranking_: column indices, best first.
        selected_: the columns that ``transform`` keeps.
        candidates_: what it offers to a model's tuning.
    """

    n_folds: int
    seed: int
    ranking_: Indices
    selected_: Indices
    candidates_: Candidates

    def fit(self, X: ArrayLike, y: ArrayLike, folds: ArrayLike | None = None) -> Self:
        """``folds`` gives each row's fold number; by default ``n_folds`` stratified ones."""
        features, outcome = self._training_data(X, y)
        if folds is None:
            folds = OutcomeFolds(self.n_folds, self.seed).assign(outcome)
        self.converged_ = True
        self._select(features, outcome, fold_numbers(folds, len(outcome)))
        self._warn_unless_converged()
        return self

    def _select(self, X: Floats, y: Outcome, folds: Indices) -> None:
        raise NotImplementedError

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.selected_)


def fold_numbers(folds: ArrayLike, people: int) -> Indices:
    """Any labels, as 0, 1, 2, …"""
    labels = np.asarray(folds)
    if labels.shape != (people,):
        raise InputError(f"folds must give one fold number for each of {people:,} people.")
    return np.unique(labels, return_inverse=True)[1]


def best_first(merit: Floats) -> Indices:
    """Column indices by falling merit. Rounding noise does not break a tie: the earlier wins."""
    return np.argsort(-merit.round(12), kind="stable")
