"""Penalised logistic and Cox fits along a path, by proximal Newton on a working set."""

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from strokerisk.arrays import Floats, Indices
from strokerisk.jit import kernel
from strokerisk.solvers.losses import Loss
from strokerisk.solvers.solution import Solution

TOLERANCE = 1e-7
MAX_STEPS = 200


class PenalisedProblem:
    """Minimise loss(Xw) + l1·‖w‖₁ + (ridge/2)·‖w‖², each call starting from the last.

    It stops when no coefficient's optimality condition is violated by more than ``TOLERANCE``,
    measured in that column's standard deviations.
    """

    def __init__(self, X: Floats, loss: Loss) -> None:
        self.loss = loss
        self._X = X[loss.rows]
        self._centre = self._X.mean(axis=0)
        self._X -= self._centre
        spread = np.sqrt(np.einsum("ij,ij->j", self._X, self._X) / len(self._X))
        self._spread = np.where(spread > 0, spread, 1)
        self._working: Indices = np.empty(0, np.int64)
        self._columns = np.empty(self._X.shape[::-1])  # the working columns, as its leading rows
        self._curvature: Floats = np.empty((0, 0))
        self._coef = np.zeros(X.shape[1])
        self._scores = np.zeros(len(self._X))
        self._point = loss.at(self._scores)
        self.gradient = self._point.slope @ self._X
        """Of the loss, at the latest solution."""
        self.largest_l1 = self._last_l1 = float(np.abs(self.gradient).max())
        """The penalty from which every coefficient is zero."""
        self.noise = float(np.linalg.norm(self._point.slope))
        """The standard error of the gradient by a standardised column that is pure noise."""

    def solve(self, l1: float, ridge: float = 0.0) -> Solution:
        # Tibshirani's strong rule guesses which columns will enter; the loop adds any it missed.
        entering = np.abs(self.gradient) >= min(l1, 2 * l1 - self._last_l1)
        while True:
            self._admit(np.setdiff1d(np.flatnonzero(entering), self._working))
            objective = self._descend(l1, ridge)
            self.gradient = self._point.slope @ self._X
            violation = _violation(self._coef, self.gradient, l1, ridge) / self._spread
            entering = violation > TOLERANCE
            entering[self._working] = False
            if not entering.any():
                break
        self._last_l1, worst = l1, float(violation.max())
        intercept = self._point.intercept - self._centre @ self._coef
        return Solution(self._coef.copy(), intercept, objective, worst, worst <= TOLERANCE)

    def _admit(self, columns: Indices) -> None:
        held = len(self._working)
        self._columns[held : held + len(columns)] = self._X[:, columns].T
        self._working = np.concatenate([self._working, columns])

    def _descend(self, l1: float, ridge: float) -> float:
        """Solve on the working set, keeping each Hessian for as long as it makes quick progress."""
        columns, coef = self._columns[: len(self._working)], self._coef[self._working]
        spread = self._spread[self._working]

        def penalty(w: Floats) -> float:
            return float(l1 * np.abs(w).sum() + ridge / 2 * (w @ w))

        objective, previous, hessian = self._point.value + penalty(coef), np.inf, None
        for _ in range(MAX_STEPS):
            gradient = columns @ self._point.slope
            worst = (_violation(coef, gradient, l1, ridge) / spread).max(initial=0)
            if worst <= TOLERANCE / 2:
                break
            if len(self._curvature) != len(coef) or worst > previous / 2:
                self._curvature, hessian = self._hessian(columns, spread), None
            if hessian is None:
                hessian = self._curvature + ridge * np.eye(len(coef))
                factor = None if l1 else lu_factor(hessian, check_finite=False)
            gradient += ridge * coef
            if l1:
                step = _lasso_step(hessian, gradient, coef, l1, spread * worst / 100)
            else:
                step = lu_solve(factor, -gradient, check_finite=False)
            change = step @ columns
            for _ in range(50):
                point = self.loss.at(self._scores + change)
                if point.value + penalty(coef + step) <= objective + 1e-14:
                    break
                step, change = step / 2, change / 2
            coef, self._scores, self._point = coef + step, self._scores + change, point
            objective, previous = point.value + penalty(coef), worst
        self._coef[self._working] = coef
        return objective

    def _hessian(self, columns: Floats, spread: Floats) -> Floats:
        """In single precision, which steers the steps but not where they end."""
        rooted = np.multiply(columns, np.sqrt(self._point.bend), dtype=np.float32)
        means = self.loss.means(columns, self._point)
        gram = rooted @ rooted.T
        damping = 2e-6 * gram.diagonal() + 1e-12 * spread**2
        return np.asarray(gram - means @ means.T + np.diag(damping))


def _violation(coef: Floats, gradient: Floats, l1: float, ridge: float) -> Floats:
    """Each coefficient's distance from having a zero subgradient."""
    moving = np.abs(gradient + ridge * coef + l1 * np.sign(coef))
    return np.where(coef == 0, np.maximum(moving - l1, 0), moving)


@kernel
def _lasso_step(
    hessian: Floats, gradient: Floats, coef: Floats, l1: float, tolerance: Floats
) -> Floats:
    """Coordinate descent on the quadratic model with its L1 penalty."""
    moved, slope = coef.copy(), gradient.copy()
    for _ in range(2000):
        settled = True
        for j in range(len(coef)):
            free = moved[j] * hessian[j, j] - slope[j]
            new = np.sign(free) * max(abs(free) - l1, 0.0) / hessian[j, j]
            change = new - moved[j]
            if change != 0:
                settled &= abs(change) * hessian[j, j] <= tolerance[j]
                moved[j] = new
                for k in range(len(coef)):
                    slope[k] += change * hessian[j, k]
        if settled:
            break
    return moved - coef
