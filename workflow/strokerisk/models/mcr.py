"""Margin-based censored regression: the paper's equation 14."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from strokerisk.arrays import Floats, Outcome
from strokerisk.errors import InputError, require_positive
from strokerisk.models.linear import LinearModel, Setting, cases_first
from strokerisk.solvers.mcr import CensoredProblem
from strokerisk.solvers.solution import Solution


class MarginCensoredRegression(LinearModel):
    """Regresses cases on z = −log(t / horizon), and holds non-cases below −``margin``.

    With f = Xw + b and censoring weights v, it minimises

        [Σ_cases v·huber(f − z) + C·Σ_non-cases v·max(0, margin + f)] / Σv + gamma·‖w‖² + l1·‖w‖₁.

    Too large a ``C`` collapses the fit to a constant, so by default it is the ratio of the cases'
    weight to the non-cases'. ``solver="cvxpy"`` solves the definition itself, far more slowly.
    """

    needs_time = True

    def __init__(
        self,
        C: float | None = None,
        gamma: float = 0.1,
        l1: float = 1e-4,
        margin: float = 1.0,
        solver: str = "newton",
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.l1 = l1
        self.margin = margin
        self.solver = solver

    def grid(self, settings: dict[str, Any], y: Outcome) -> list[Setting]:
        return [
            {"C": cost * case_ratio(y), "gamma": gamma}
            for gamma in sorted(settings["mcr_gamma"], reverse=True)
            for cost in sorted(settings["mcr_cost"])
        ]

    def fit_grid(self, X: Floats, y: Outcome, grid: Sequence[Setting]) -> list[Solution]:
        rows, _ = cases_first(y)
        problem = self._problem_type()(X, rows, y["weight"][rows], hazard_values(y))
        given = [setting.get("C", self.C) for setting in grid]
        costs = [case_ratio(y) if C is None else C for C in given]
        solutions = {}
        # The solution moves less with gamma than with C, so this order gives the best starts.
        for at in np.argsort(costs, kind="stable").tolist():
            C, gamma = costs[at], grid[at].get("gamma", self.gamma)
            require_positive(C=C)
            require_positive(gamma=gamma, l1=self.l1, margin=self.margin, or_zero=True)
            solutions[at] = problem.solve(*map(float, (C, gamma, self.l1, self.margin)))
        return [solutions[at] for at in range(len(grid))]

    def _problem_type(self) -> Any:
        if self.solver == "cvxpy":
            from strokerisk.solvers.mcr_definition import DefinedProblem

            return DefinedProblem
        if self.solver != "newton":
            raise InputError(f'solver must be "newton" or "cvxpy", not {self.solver!r}.')
        return CensoredProblem


def case_ratio(y: Outcome) -> float:
    """The cases' weight over the non-cases'."""
    return float(y["weight"][y["case"]].sum() / y["weight"][~y["case"]].sum())


def hazard_values(y: Outcome) -> Floats:
    """z for each case. A time of zero counts as half the smallest positive time."""
    cases = y[y["case"] & (y["weight"] > 0)]
    shortest = y["time"].min(where=y["time"] > 0, initial=np.inf)
    return np.asarray(
        -np.log(np.maximum(cases["time"], min(shortest, y["horizon"][0]) / 2) / cases["horizon"])
    )
