"""MCR that optimises AUC, as the paper proposes."""

from collections.abc import Sequence
from typing import Any

from strokerisk.arrays import Floats, Outcome
from strokerisk.errors import require_positive
from strokerisk.models.linear import LinearModel, Setting, cases_first
from strokerisk.models.mcr import hazard_values
from strokerisk.models.svm import RankingSVM
from strokerisk.solvers.mcr_auc import RankedRegressionProblem
from strokerisk.solvers.solution import Solution


class RankingMCR(LinearModel):
    """MCR with the SVM's hinge over pairs in place of its hinge on each non-case.

    It minimises ``RankingSVM``'s objective plus ``regression`` times the cases' weighted mean of
    huber(f − z). Unlike MCR, it cannot collapse.
    """

    needs_time = True

    def __init__(self, alpha: float = 0.1, regression: float = 0.3) -> None:
        self.alpha = alpha
        self.regression = regression

    def grid(self, settings: dict[str, Any], y: Outcome) -> list[Setting]:
        weights = sorted(settings["regression_weight"])
        return [
            each | {"regression": weight}
            for each in RankingSVM().grid(settings, y)
            for weight in weights
        ]

    def fit_grid(self, X: Floats, y: Outcome, grid: Sequence[Setting]) -> list[Solution]:
        rows, _ = cases_first(y)
        problem = RankedRegressionProblem(X[rows], y["weight"][rows], hazard_values(y))
        solutions, start = [], None
        for setting in grid:
            alpha = setting.get("alpha", self.alpha)
            problem.regression = setting.get("regression", self.regression)
            require_positive(alpha=alpha, regression=problem.regression)
            solution = problem.solve(alpha, start)
            start = solution.coef
            solutions.append(
                solution._replace(intercept=problem.intercept - problem.centre @ start)
            )
        return solutions
