"""Imputation by regression on the other features."""

import numpy as np
from scipy.special import expit

from strokerisk.arrays import Floats
from strokerisk.impute.imputer import Imputer
from strokerisk.solvers.column_ridges import classify_columns, regress_columns


class RegressionImputer(Imputer):
    """Predicts each gap from all the other features, whose own gaps hold their means.

    ``ridge`` is the penalty per observed row, on standardised columns. By default it is the
    number of features over the number of people: slight, unless the regressions would overfit.
    """

    def __init__(self, ridge: float | None = None, rounding: bool = True) -> None:
        self.ridge = ridge
        self.rounding = rounding

    def _learn(self, X: Floats) -> None:
        Z, missing = self._standardised(X)
        ridge = self.ridge or X.shape[1] / len(X)
        self.coef_, self.intercept_, self.converged_ = regress_columns(Z, ~missing, ridge)

    def _estimate(self, X: Floats) -> Floats:
        return self._in_units(self._standardised(X)[0] @ self.coef_.T + self.intercept_)


class LogisticImputer(Imputer):
    """Fills a two-valued feature from a logistic regression on the rest; any other, by its mean."""

    def _learn(self, X: Floats) -> None:
        Z, missing = self._standardised(X)
        self.covered_ = np.flatnonzero(np.isfinite(self.levels_).sum(axis=1) == 2)
        self.coef_, self.intercept_, self.converged_ = classify_columns(
            Z, ~missing, self.covered_, X.shape[1] / len(X)
        )

    def _estimate(self, X: Floats) -> Floats:
        chance = expit(self._standardised(X)[0] @ self.coef_.T + self.intercept_)
        estimates, (low, high) = np.tile(self.mean_, (len(X), 1)), self.levels_[self.covered_, :2].T
        estimates[:, self.covered_] = low + (high - low) * chance
        return estimates
