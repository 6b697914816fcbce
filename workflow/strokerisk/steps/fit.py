"""Choosing a method's size and settings on a split's training rows, and fitting it."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from strokerisk.models.linear import LinearModel, Setting
from strokerisk.registry import resolve
from strokerisk.solvers.solution import Solution
from strokerisk.steps.build import Step
from strokerisk.steps.split import Training
from strokerisk.tuning import Candidates, Curves, cross_validate


class Fit(NamedTuple):
    """A fitted model with the features that it takes.

    Attributes:
        position: of the chosen size and setting in ``curves``, if they were tuned.
        warnings: what a reader of the results must be told about this fit.
    """

    model: LinearModel
    features: Candidates
    setting: Setting
    warnings: list[str]
    curves: Curves | None = None
    position: tuple[int, int] | None = None


def fit_split(step: Step, training: Training, selector: Any, shared: Fit | None = None) -> Fit:
    """Take the best size and setting that is not degenerate, in any fold or in the refit.

    ``shared`` is another method's fit of the same candidates and grid, whose curves serve here.
    """
    model = resolve(step["target"])(**step["options"])
    X, y, candidates = training.X, training.y, selector.candidates_
    warnings = [] if selector.converged_ else ["the selector stopped short of its tolerance"]

    def refit(features: Candidates, setting: Setting) -> Fit:
        fitted = clone(model).set_params(**setting)
        fitted.adopt(fitted.solve(X.take(features.columns, axis=1), y))
        short = [] if fitted.converged_ else ["the final fit stopped short of its tolerance"]
        return Fit(fitted, features, setting, warnings + short)

    if step["own_model"]:
        solution = selector.solution_._replace(coef=selector.solution_.coef[candidates.columns])
        return Fit(model.adopt(solution), candidates, {"l1": selector.penalty_}, warnings)
    if step["prespecified"] and model.prespecified_setting:
        fit = refit(candidates, model.prespecified_setting)
        if not fit.model.solution_.degenerate:
            return fit
        warnings.append("the unpenalised fit did not converge, so it has a tuned penalty")

    grid = model.grid(step["settings"], y)
    curves = shared.curves if shared else None
    if curves is None:
        fit_grid = partial(model.fit_grid, grid=grid)
        curves = cross_validate(fit_grid, X, y, training.folds, candidates, step["sizes"])
    if not curves.converged:
        warnings.append("a fit during tuning stopped short of its tolerance")
    for size, setting in curves.preferences(step["penalise_overfit"]):
        fit = refit(candidates.first(curves.sizes[size]), grid[setting])
        if not fit.model.solution_.degenerate:
            return fit._replace(curves=curves, position=(size, setting))

    features = candidates.first(curves.sizes[0])
    constant = Solution(np.zeros(len(features.columns)), 0.0, np.nan, np.nan, True, True)
    warnings.append("every setting collapsed, so it gives everyone the same score")
    return Fit(model.adopt(constant), features, {}, warnings, curves)
