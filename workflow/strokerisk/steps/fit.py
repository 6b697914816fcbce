"""Choosing a method's size and settings on a split's training rows, and fitting it."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from strokerisk.arrays import Floats, Outcome
from strokerisk.metrics.classification import accuracy, youden_threshold
from strokerisk.models.linear import Setting
from strokerisk.solvers.solution import Solution
from strokerisk.steps.build import Step, build
from strokerisk.steps.split import Training
from strokerisk.tuning import Candidates, Curves, cross_validate


class Fit(NamedTuple):
    """A fitted model with the features that it takes.

    Attributes:
        position: of the chosen size and setting in ``curves``, if they were tuned.
        centre, spread: the mean and the standard deviation of its training rows' scores.
        threshold: the score that best tells cases from non-cases in the training rows.
        warnings: what a reader of the results must be told about this fit.
    """

    model: Any
    features: Candidates
    setting: Setting
    warnings: list[str]
    curves: Curves | None = None
    position: tuple[int, int] | None = None
    train_auc: float = np.nan
    cv_auc: float = np.nan
    centre: float = 0.0
    spread: float = 1.0
    threshold: float = np.nan
    train_accuracy: float = np.nan

    def scores(self, X: Floats) -> Floats:
        """``X`` has all the split's features, as the model takes them."""
        return self.model.decision_function(X.take(self.features.columns, axis=1))

    def standardised(self, scores: Floats) -> Floats:
        """A score's scale depends on the settings chosen, so two fits' scores compare only thus."""
        return (scores - self.centre) / self.spread

    def with_threshold(self, y: Outcome, scores: Floats) -> "Fit":
        """Given its training rows' outcome and scores."""
        threshold = youden_threshold(y, scores)
        return self._replace(threshold=threshold, train_accuracy=accuracy(y, scores, threshold))


def fit_split(
    step: Step, training: Training, selector: Any, shared: Fit | None = None, inner: bool = False
) -> Fit:
    """Take the best size and setting that is not degenerate, in any fold or in the refit.

    ``shared`` is another method's fit of the same candidates and grid, whose curves serve here.
    An ``inner`` fit only gives out-of-fold scores, and keeps to the solver that tuning uses.
    """
    fit = _choose(step, training, selector, shared, inner)
    scores = fit.scores(training.X)
    spread = scores.std() if np.ptp(scores) else 1.0
    return fit._replace(centre=scores.mean(), spread=spread).with_threshold(training.y, scores)


def _choose(step: Step, training: Training, selector: Any, shared: Fit | None, inner: bool) -> Fit:
    model, X, y = build(step, training), training.X, training.y
    candidates = selector.candidates_.after(model.required)
    sizes = [size + len(model.required) for size in step["sizes"]]
    warnings = [] if selector.converged_ else ["the selector stopped short of its tolerance"]

    def refit(features: Candidates, setting: Setting) -> Fit:
        fitted, chosen = clone(model).set_params(**setting), X.take(features.columns, axis=1)
        fitted.adopt(model.fit_grid(chosen, y, [setting])[0] if inner else fitted.solve(chosen, y))
        short = [] if fitted.converged_ else ["the final fit stopped short of its tolerance"]
        return Fit(fitted, features, setting, warnings + short)

    if step["own_model"]:
        solution = selector.solution_._replace(coef=selector.solution_.coef[candidates.columns])
        return Fit(model.adopt(solution), candidates, selector.setting_, warnings)
    if step["prespecified"] and model.prespecified_setting:
        fit = refit(candidates, model.prespecified_setting)
        if not fit.model.solution_.degenerate:
            return fit
        warnings.append("the unpenalised fit did not converge, so it has a tuned penalty")

    grid = model.grid(step["settings"], y)
    curves = shared.curves if shared else None
    if curves is None:
        fit_grid = partial(model.fit_grid, grid=grid)
        curves = cross_validate(fit_grid, X, y, training.folds, candidates, sizes)
    if not curves.converged:
        warnings.append("a fit during tuning stopped short of its tolerance")
    for size, setting in curves.preferences(step["penalise_overfit"]):
        fit = refit(candidates.first(curves.sizes[size]), grid[setting])
        if not fit.model.solution_.degenerate:
            train_auc, cv_auc = (
                each[:, size, setting].mean() for each in (curves.train_auc, curves.cv_auc)
            )
            return fit._replace(
                curves=curves, position=(size, setting), train_auc=train_auc, cv_auc=cv_auc
            )

    features = candidates.first(curves.sizes[0])
    constant = Solution(np.zeros(len(features.columns)), 0.0, np.nan, np.nan, True, True)
    warnings.append("every setting collapsed, so it gives everyone the same score")
    return Fit(model.adopt(constant), features, {}, warnings, curves)
