"""Cox's proportional hazards model, with a ridge penalty."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.errors import require_positive
from strokerisk.models.linear import LinearModel, Setting
from strokerisk.outcome import cases_and_non_cases
from strokerisk.solvers.design import Design
from strokerisk.solvers.losses import CoxLoss, Loss
from strokerisk.solvers.path import PenalisedProblem
from strokerisk.solvers.solution import Solution


class HazardModel(LinearModel):
    """Minimises a negative partial log-likelihood per person, plus (``ridge``/2)‖w‖²."""

    needs_time = True
    prespecified_setting = {"ridge": 0.0}
    _loss: Callable[[Outcome], Loss] = CoxLoss

    def __init__(self, ridge: float = 0.01) -> None:
        self.ridge = ridge

    def grid(self, settings: dict[str, Any], y: Outcome) -> list[Setting]:
        return [{"ridge": ridge} for ridge in sorted(settings["cox_ridge"], reverse=True)]

    def fit_grid(self, X: Floats, y: Outcome, grid: Sequence[Setting]) -> Sequence[Any]:
        cases_and_non_cases(y)
        return self._ridge_path(X, self._loss(y), grid)

    def _ridge_path(self, X: Floats, loss: Loss, grid: Sequence[Setting]) -> list[Solution]:
        problem, solutions = None, []
        for ridge in (setting.get("ridge", self.ridge) for setting in grid):
            require_positive(ridge=ridge, or_zero=True)
            if ridge:
                problem = problem or PenalisedProblem(Design.of(X), loss)
                solutions.append(problem.solve(0, ridge))
            else:  # a column that others determine gets no weight, since nothing would settle it
                used = np.isin(np.arange(X.shape[1]), independent_columns(X))
                solutions.append(_unpenalised(X * used, loss))
        return solutions


def _unpenalised(X: Floats, loss: Loss) -> Solution:
    problem = PenalisedProblem(Design.of(X), loss)
    # Where a coefficient is running off to infinity, even a trace of ridge holds it back.
    held, free = problem.solve(0, 1e-5), problem.solve(0, 1e-9)
    diverges = (np.abs(free.coef - held.coef) * X.std(axis=0)).max() > 0.05
    return free._replace(degenerate=diverges or not free.converged)


class CoxModel(HazardModel):
    """Cox's model. lifelines makes the fit, with Efron's ties; tuning uses Breslow's.

    Follow-up is cut at the horizon, a competing event counts as censoring, and no one is weighted.
    """

    def solve(self, X: Floats, y: Outcome) -> Solution:
        require_positive(ridge=self.ridge, or_zero=True)
        cases_and_non_cases(y)
        used = np.flatnonzero(np.ptp(X, axis=0)) if self.ridge else independent_columns(X)
        varying = X if len(used) == X.shape[1] else X[:, used]  # lifelines makes copies enough
        start = self._start(varying, y) if len(used) else None
        fitter, converged = fit_lifelines(varying, y, self.ridge, start=start)
        coef, objective = np.zeros(X.shape[1]), np.nan
        if fitter is not None:
            coef[used], objective = fitter.params_.to_numpy(), -fitter.log_likelihood_ / len(y)
        # Without a penalty, a fit that does not converge is running off to infinity.
        degenerate = fitter is None or not (converged or self.ridge)
        return Solution(coef, 0.0, objective, np.nan, converged, degenerate)

    def _start(self, X: Floats, y: Outcome) -> Floats | None:
        """Our own solution with Breslow's ties, from which lifelines needs only a step or two."""
        near = self.fit_grid(X, y, [{}])[0] if self.ridge else _unpenalised(X, CoxLoss(y))
        return near.coef if near.converged and not near.degenerate else None


def independent_columns(X: Floats) -> Indices:
    """Leave out each column that the ones before it determine, such as a category's last level."""
    basis, kept = np.empty(X.T.shape), list[int]()
    for index, column in enumerate((X - X.mean(axis=0)).T.copy()):
        remainder = column - (basis[: len(kept)] @ column) @ basis[: len(kept)]
        if np.ptp(column) and np.linalg.norm(remainder) > 1e-6 * np.linalg.norm(column):
            basis[len(kept)] = remainder / np.linalg.norm(remainder)
            kept.append(index)
    return np.array(kept, dtype=np.int64)


def fit_lifelines(
    X: Floats, y: Outcome, ridge: float, strata: Indices | None = None, start: Floats | None = None
) -> tuple[Any, bool]:
    """The fitted ``CoxPHFitter`` (None if it gave up), and whether it converged."""
    from lifelines import CoxPHFitter
    from lifelines.exceptions import ConvergenceError

    table, by = lifelines_table(X, y, strata), None if strata is None else "stratum"
    # lifelines works with the coefficients of columns that it has standardised itself.
    spread = X.std(axis=0, ddof=1)
    fitter = CoxPHFitter(penalizer=ridge / spread**2 if ridge else 0.0)
    options = {
        "batch_mode": table["time"].nunique() < len(table) / 2,  # a time at once, not a person
        "initial_point": None if start is None else start * spread,
        "fit_options": {"r_precision": 1e-12} | ({} if start is None else {"step_size": 1}),
    }
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        try:
            fitter.fit(table, "time", "event", strata=by, **options)
        except ConvergenceError:
            return None, False
    # Its other warnings are guesses, made before fitting, about what might go wrong.
    failures = ("Newton-Raphson", "log-likelihood is getting suspiciously close")
    return fitter, not any(text in str(each.message) for each in complaints for text in failures)


def lifelines_table(X: Floats, y: Outcome, strata: Indices | None = None) -> Any:
    import pandas as pd

    table = pd.DataFrame(X, columns=[f"x{j}" for j in range(X.shape[1])], copy=False)
    table["time"], table["event"] = y["followup"], y["case"]
    if strata is not None:
        table["stratum"] = strata
    return table
