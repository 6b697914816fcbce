"""Penalised logistic and Cox fits along a path, by proximal Newton on a working set."""

import numpy as np

from strokerisk.arrays import Floats, Indices
from strokerisk.jit import kernel
from strokerisk.solvers.curvature import Dense, Limited
from strokerisk.solvers.design import Design, moved, products
from strokerisk.solvers.losses import Loss
from strokerisk.solvers.solution import Solution

TOLERANCE = 1e-7
MAX_STEPS = 1000
_MOST_DENSE = 640


class PenalisedProblem:
    """Minimise loss(b + Xw) + l1·‖w‖₁ + (ridge/2)·‖w‖², each call starting from the last.

    It stops when no coefficient's optimality condition is violated by more than ``TOLERANCE``,
    measured in that column's standard deviations.

    Attributes:
        largest_l1: the penalty from which every coefficient is zero.
        noise: the standard error of the gradient by a standardised column that is pure noise.
    """

    def __init__(self, design: Design, loss: Loss) -> None:
        self._design, self._loss = design, loss
        self._scores = np.zeros(design.columns.shape[1])
        self._point = loss.at(self._scores)
        # These are by the design's columns: the constant, then the standardised features.
        self._coef = np.zeros(len(design.used))
        self._gradient = products(design.columns, design.used, self._point.slope)
        self._earlier = self._coef.copy(), self._gradient.copy()
        self._working: Indices = np.empty(0, np.int64)
        self._waiting: Indices = np.arange(len(design.used))
        self._curvature: Dense | Limited | None = None
        self.largest_l1 = self._last_l1 = float(np.abs(self.gradient).max())
        self.noise = float(np.linalg.norm(self._point.slope))

    @property
    def gradient(self) -> Floats:
        """Of the loss by each feature, at the latest solution."""
        return self._gradient[1:] / self._design.unit[1:]

    def solve(self, l1: float, ridge: float = 0.0) -> Solution:
        columns, used, centre, unit = self._design
        # A bolder form of Tibshirani's strong rule guesses which columns will enter. The loop adds
        # any that it missed.
        self._admit(np.clip(l1 - (self._last_l1 - l1) / 1.5, 0.8 * l1, l1))
        while True:
            objective, worst = self._descend(l1, ridge)
            waiting = self._waiting
            self._gradient[waiting] = products(columns, used[waiting], self._point.slope)
            if not self._admit(l1):
                break
        self._last_l1, coef = l1, self._coef * unit
        intercept = self._loss.offset + self._coef[0] - centre @ coef
        converged = bool(worst <= TOLERANCE and np.isfinite(objective + intercept))
        return Solution(coef[1:], intercept, objective, worst, converged)

    def _admit(self, bar: float) -> bool:
        """Work on the columns whose gradient passes a bar. Returns whether there were any."""
        waiting = self._waiting
        passes = np.abs(self._gradient[waiting]) > bar * self._design.unit[waiting] + TOLERANCE
        entering = waiting[passes]
        if len(entering):
            self._working = np.concatenate([self._working, entering])
            self._waiting = waiting[~passes]
        return len(entering) > 0

    def _descend(self, l1: float, ridge: float) -> tuple[float, float]:
        """Solve on the working set. Returns the objective and the worst violation."""
        working, columns = self._working, self._design.columns
        chosen, unit = self._design.used[working], self._design.unit[working]
        coef, gradient = self._coef[working], self._gradient[working]
        penalties = l1 * unit, ridge * unit**2
        curvature = self._estimate(chosen, ridge)
        curvature.learn(coef - self._earlier[0][working], gradient - self._earlier[1][working])
        self._earlier = self._coef.copy(), self._gradient.copy()
        objective, history = self._point.value + _penalty(coef, *penalties), [np.inf] * 2
        for _ in range(MAX_STEPS):
            if (worst := _violation(coef, gradient, *penalties)) <= TOLERANCE:
                break
            # A fresh Hessian, once two steps with this one have gained little.
            if worst > history[-2] / 8 and isinstance(curvature, Dense):
                self._curvature, history = None, [np.inf] * 2
                curvature = self._estimate(chosen, ridge)
            history.append(worst)
            step = curvature.step(gradient, coef, *penalties, worst / 10)
            for _ in range(60):
                scores, stepped = moved(self._scores, columns, chosen, step), coef + step
                point = self._loss.at(scores)
                if (reached := point.value + _penalty(stepped, *penalties)) <= objective + 1e-13:
                    break
                step = step / 2
            coef, self._scores, self._point, objective = stepped, scores, point, reached
            before, gradient = gradient, products(columns, chosen, point.slope)
            curvature.learn(step, gradient - before)
        self._coef[working], self._gradient[working] = coef, gradient
        return float(objective), worst

    def _estimate(self, chosen: Indices, ridge: float) -> Dense | Limited:
        """The curvature by the working columns: the one in hand, if it is of the right kind."""
        dense = not ridge or len(chosen) <= _MOST_DENSE
        if self._curvature is None or dense != isinstance(self._curvature, Dense):
            columns, point = self._design.columns, self._point
            self._curvature = Dense(columns, self._loss, point) if dense else Limited(point)
        self._curvature.cover(chosen)
        return self._curvature


@kernel
def _penalty(coef: Floats, l1: Floats, ridge: Floats) -> float:
    return float((l1 * np.abs(coef) + ridge / 2 * coef**2).sum())


@kernel
def _violation(coef: Floats, gradient: Floats, l1: Floats, ridge: Floats) -> float:
    """How far the coefficient that is furthest is from having a zero subgradient."""
    worst = 0.0
    for j in range(len(coef)):
        slope = abs(gradient[j] + ridge[j] * coef[j] + l1[j] * np.sign(coef[j]))
        worst = np.maximum(worst, slope if coef[j] else slope - l1[j])  # which keeps a NaN
    return worst
