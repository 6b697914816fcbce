"""Imputation by linear regression."""

from strokerisk.arrays import Floats
from strokerisk.impute.imputer import Imputer
from strokerisk.solvers.column_ridges import regress_columns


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
