"""The SVM that optimises AUC, as SVM-perf did for the paper."""

from collections.abc import Sequence
from typing import Any

from strokerisk.arrays import Floats, Outcome
from strokerisk.errors import require_positive
from strokerisk.models.linear import LinearModel, Setting, cases_first
from strokerisk.solvers.solution import Solution
from strokerisk.solvers.svm import RankingProblem


class RankingSVM(LinearModel):
    """Minimises the mean hinge loss over (case, non-case) pairs, plus (``alpha``/2)‖w‖².

    SVM-perf's C is 1 / (100 ``alpha``).
    """

    def __init__(self, alpha: float = 0.1) -> None:
        self.alpha = alpha

    def grid(self, settings: dict[str, Any], y: Outcome) -> list[Setting]:
        return [{"alpha": alpha} for alpha in sorted(settings["svm_alpha"], reverse=True)]

    def fit_grid(self, X: Floats, y: Outcome, grid: Sequence[Setting]) -> list[Solution]:
        rows, cases = cases_first(y)
        problem = RankingProblem(X[rows], y["weight"][rows], cases)
        solutions: list[Solution] = []
        for setting in grid:
            alpha = setting.get("alpha", self.alpha)
            require_positive(alpha=alpha)
            solutions.append(problem.solve(alpha, solutions[-1].coef if solutions else None))
        return solutions
