"""Margin-based censored regression as the paper states it (equation 14), for cvxpy."""

import cvxpy as cp
import numpy as np

from strokerisk.arrays import Floats, Indices
from strokerisk.solvers.mcr import COLLAPSE
from strokerisk.solvers.solution import Solution


class DefinedProblem:
    """The definition that ``CensoredProblem`` is held to. It stops by Clarabel's own rule."""

    def __init__(self, X: Floats, rows: Indices, weight: Floats, z: Floats) -> None:
        self.X, self.weight, self.z = X[rows], weight / weight.sum(), z

    def solve(self, C: float, gamma: float, l1: float, margin: float) -> Solution:
        cases, v = len(self.z), self.weight
        w, b = cp.Variable(self.X.shape[1]), cp.Variable()
        f = self.X @ w + b
        regression = v[:cases] @ cp.huber(f[:cases] - self.z)
        separation = v[cases:] @ cp.pos(margin + f[cases:])
        penalty = gamma * cp.sum_squares(w) + l1 * cp.norm1(w)
        problem = cp.Problem(cp.Minimize(regression + C * separation + penalty))
        objective = problem.solve(solver=cp.CLARABEL)

        level = cp.Variable()
        loss = v[:cases] @ cp.huber(level - self.z) + C * v[cases:].sum() * cp.pos(margin + level)
        constant = cp.Problem(cp.Minimize(loss)).solve(solver=cp.CLARABEL)
        collapsed = bool(objective >= constant * (1 - COLLAPSE))
        coef = np.zeros(w.size) if collapsed else np.asarray(w.value)
        intercept = np.asarray(level.value if collapsed else b.value).item()
        return Solution(coef, intercept, objective, np.nan, problem.status == cp.OPTIMAL, collapsed)
