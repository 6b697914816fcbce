"""The shape that the linear models share."""

import warnings
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.models.model import Model
from strokerisk.outcome import cases_and_non_cases
from strokerisk.registry import Context

Setting = dict[str, float]


class LinearModel(Model):
    """A score X·``coef_`` + ``intercept_`` that rises with risk.

    ``solution_`` holds the objective and the solver's certificate. It is a ``Solution``, or for a
    model that maps its features first, a ``Mapped`` one.
    """

    prespecified_setting: Setting | None = None
    """Tried before any tuned setting when the features were named in advance."""

    required: Indices | tuple[()] = ()
    """Columns that it needs whatever is selected. They are put before the selected ones."""

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        """Its settings are for ``grid``."""
        return cls(**options)

    def grid(self, settings: dict[str, Any], y: Outcome) -> list[Setting]:
        """The settings to tune over, the simplest model first."""
        raise NotImplementedError

    def fit_grid(self, X: Floats, y: Outcome, grid: Sequence[Setting]) -> Sequence[Any]:
        """Solve at each setting, warm-starting along the way. For tuning: ``X`` is not checked."""
        raise NotImplementedError

    def solve(self, X: Floats, y: Outcome) -> Any:
        """Solve at this estimator's own parameters."""
        return self.fit_grid(X, y, [{}])[0]

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.adopt(self.solve(*self._training_data(X, y)))
        self._warn_unless_converged()
        if self.solution_.degenerate and self.converged_:
            warnings.warn(f"{self!r} collapsed: it gives everyone the same score.", stacklevel=2)
        return self

    def adopt(self, solution: Any) -> Self:
        """Become fitted, with a solution found elsewhere."""
        self.solution_, self.converged_ = solution, solution.converged
        self.coef_, self.intercept_ = solution.coef, float(solution.intercept)
        self.n_features_in_ = len(solution.coef)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        rows = self._new_rows(X)
        return self.solution_.scores(rows)

    def predict(self, X: ArrayLike) -> Floats:
        """The score again, as survival models give it: no rule calls someone a case."""
        return self.decision_function(X)


def cases_first(y: Outcome) -> tuple[Indices, int]:
    """The rows that carry weight, cases on top; and the number of cases."""
    cases, non_cases = cases_and_non_cases(y)
    return np.concatenate([cases, non_cases]), len(cases)
