"""Selection by an L1-penalised logistic or Cox model."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.errors import require_positive
from strokerisk.select.selector import Selector
from strokerisk.solvers.design import Design
from strokerisk.solvers.losses import CoxLoss, LogisticLoss, Loss
from strokerisk.solvers.path import PenalisedProblem
from strokerisk.solvers.solution import Solution
from strokerisk.tuning import Candidates, cross_validate

PATH_LENGTH = 30
SMALLEST_PENALTY = 0.01
"""As a share of the penalty that lets the first feature in."""


class Path(NamedTuple):
    penalties: Floats
    solutions: list[Solution]
    entry_order: Indices


def l1_path(X: Floats, y: Outcome, loss: Loss, length: int, prefilter: int) -> Path:
    """Fit at falling penalties, until the model has more features than cases and ``prefilter``.

    Features that enter at the same step are ordered by their size there, and those that never do by
    how close they came.
    """
    problem = PenalisedProblem(Design.of(X), loss)
    penalties = problem.largest_l1 * np.geomspace(1, SMALLEST_PENALTY, length + 1)[1:]
    solutions = []
    for penalty in penalties:
        solutions.append(problem.solve(penalty))
        if np.count_nonzero(solutions[-1].coef) > max(prefilter, y["case"].sum()):
            break
    sizes = np.abs([*(solution.coef for solution in solutions), problem.gradient])
    step = np.vstack([sizes[:-1] > 0, np.ones(X.shape[1], bool)]).argmax(axis=0)
    order = np.lexsort((-sizes[step, np.arange(X.shape[1])].round(9), step))
    return Path(penalties[: len(solutions)], solutions, order)


class _L1Selector(Selector):
    """``ranking_`` is the order of entry. ``solution_`` is the model at the chosen ``setting_``."""

    _loss: Callable[[Outcome], Loss]

    def __init__(
        self, path_length: int = PATH_LENGTH, prefilter: int = 200, n_folds: int = 10, seed: int = 0
    ) -> None:
        self.path_length = path_length
        self.prefilter = prefilter
        self.n_folds = n_folds
        self.seed = seed

    def _select(self, X: Floats, y: Outcome, folds: Indices) -> None:
        require_positive(path_length=self.path_length)
        path = l1_path(X, y, self._loss(y), self.path_length, self.prefilter)
        fold_paths = []

        def fit_path(X: Floats, y: Outcome) -> list[Solution]:
            problem = PenalisedProblem(Design.of(X), self._loss(y))
            fold_paths.append([problem.solve(penalty) for penalty in path.penalties])
            return fold_paths[-1]

        everything = Candidates.fixed(np.arange(X.shape[1]), folds)
        curves = cross_validate(fit_path, X, y, folds, everything)
        _, best = curves.preferences()[0]
        self.setting_, self.solution_ = {"l1": float(path.penalties[best])}, path.solutions[best]
        self.ranking_, self.selected_ = path.entry_order, _non_zero(path.solutions[best:])
        by_fold = [_non_zero(solutions[best:]) for solutions in fold_paths]
        self.candidates_ = Candidates(self.selected_, by_fold)
        self.converged_ = curves.converged and all(each.converged for each in path.solutions)


class L1LogisticSelector(_L1Selector):
    """Keeps the features of the L1 logistic model with the best cross-validated AUC."""

    _loss = LogisticLoss


class L1CoxSelector(_L1Selector):
    """Keeps the features of the L1 Cox model with the best cross-validated AUC."""

    needs_time = True
    _loss = CoxLoss


def _non_zero(solutions: list[Solution]) -> Indices:
    """The features of the first solution that has any: a selection is never empty."""
    supports = (np.flatnonzero(solution.coef) for solution in solutions)
    return next((support for support in supports if len(support)), np.zeros(1, np.int64))
