"""Imputation by whichever method suits each feature."""

from collections.abc import Callable, Iterable

import numpy as np
from sklearn.base import clone

from strokerisk.arrays import Floats
from strokerisk.impute.column import MeanImputer, MedianImputer
from strokerisk.impute.hotdeck import HotDeckImputer
from strokerisk.impute.imputer import Imputer, SeededImputer
from strokerisk.impute.low_rank import SVDImputer, SVTImputer
from strokerisk.impute.regression import LogisticImputer, RegressionImputer


class BestImputer(SeededImputer):
    """Gives each feature the imputer with the least squared error on its masked training cells.

    ``choice_`` names that imputer for each feature. Logistic regression competes for those with two
    values. The errors are taken before rounding.
    """

    def _learn(self, X: Floats) -> None:
        candidates: dict[str, Imputer] = {
            "mean": MeanImputer(rounding=False),
            "median": MedianImputer(rounding=False),
            "regression": RegressionImputer(rounding=False),
            "logistic": LogisticImputer(rounding=False),
            "hotdeck": HotDeckImputer(self.seed, rounding=False),
            "svd": SVDImputer(self.seed, rounding=False),
            "svt": SVTImputer(self.seed, rounding=False),
        }
        errors = self._errors(candidates.values(), X)
        self.choice_ = np.take(list(candidates), np.round(errors, 6).argmin(axis=0))
        self.imputers_ = {
            name: candidates[name].fit(X) for name in sorted(set(self.choice_.tolist()))
        }
        self.converged_ = all(imputer.converged_ for imputer in self.imputers_.values())

    def _errors(self, candidates: Iterable[Imputer], X: Floats) -> Floats:
        masked = self._masked(X)
        rest, columns, truth = np.where(masked, np.nan, X), masked.nonzero()[1], X[masked]
        misses = (clone(each).fit_transform(rest)[masked] - truth for each in candidates)
        squares = [np.bincount(columns, miss**2, X.shape[1]) for miss in misses]
        return squares / np.where(self.scale_ > 0, self.scale_, 1) ** 2

    def _estimate(self, X: Floats) -> Floats:
        return self._combine(Imputer.transform, X)

    def _estimate_hidden(self, X: Floats) -> Floats:
        return self._combine(Imputer.reconstruct, X)

    def _combine(self, fill: Callable[[Imputer, Floats], Floats], X: Floats) -> Floats:
        estimates = np.empty(X.shape)
        for name, imputer in self.imputers_.items():
            np.copyto(estimates, fill(imputer, X), where=self.choice_ == name)
        return estimates
