"""Estimates of a loss's Hessian, and the steps that they propose.

They steer the solver, and have no say in where it ends.
"""

from collections import deque

import numpy as np

from strokerisk.arrays import Floats, Indices
from strokerisk.jit import kernel
from strokerisk.solvers.design import gram
from strokerisk.solvers.losses import Loss, Point

_MOST_SWEEPS, _SWEEPS_BEFORE_SOLVING = 400, 16


class Dense:
    """The Hessian at one point, which grows with the working set, and is corrected by BFGS."""

    def __init__(self, columns: Floats, loss: Loss, point: Point) -> None:
        self._columns, self._loss, self._point = columns, loss, point
        self._exact = self._corrected = np.empty((0, 0))
        self._means = loss.means(columns, np.empty(0, np.int64), point)

    def cover(self, chosen: Indices) -> None:
        """Add the columns at the end of ``chosen`` that are new. That undoes the corrections."""
        if (held := len(self._exact)) < len(chosen):
            rows = gram(self._columns, chosen, self._point.bend, held)
            means = self._loss.means(self._columns, chosen[held:], self._point)
            self._means = np.vstack([self._means, means])
            self._exact = _bordered(self._exact, rows, means @ self._means.T)
            self._corrected = self._exact.copy()

    def learn(self, step: Floats, change: Floats) -> None:
        """From a step, and the ``change`` that it made to the loss's gradient."""
        _update(self._corrected, step, change)

    def step(
        self, gradient: Floats, coef: Floats, l1: Floats, ridge: Floats, tolerance: float
    ) -> Floats:
        return _penalised_step(self._corrected, gradient, coef, l1, ridge, tolerance)


class Limited:
    """L-BFGS, for more columns than a Hessian is worth. It needs a ridge to converge briskly."""

    def __init__(self, point: Point) -> None:
        self._bend = point.bend.sum()
        self._secants: deque[tuple[Floats, Floats]] = deque(maxlen=30)

    def cover(self, chosen: Indices) -> None:
        if self._secants and len(self._secants[0][0]) < len(chosen):
            self._secants.clear()

    def learn(self, step: Floats, change: Floats) -> None:
        if step @ change > 0:
            self._secants.append((step, change))

    def step(
        self, gradient: Floats, coef: Floats, l1: Floats, ridge: Floats, tolerance: float
    ) -> Floats:
        """On the coefficients that are free to move, none of which may change its sign."""
        sign = np.where(coef, np.sign(coef), -np.sign(gradient))
        free = (coef != 0) | (np.abs(gradient) > l1)
        pull = -(gradient + ridge * coef + l1 * sign) * free

        def clipped(step: Floats) -> Floats:
            return np.where(l1 * sign * (coef + step) < 0, -coef, step)

        secants = [(step * free, (change + ridge * step) * free) for step, change in self._secants]
        scale = 1 / (self._bend + ridge)
        step = clipped(_two_loops([(s, y) for s, y in secants if s @ y > 0], scale, pull))
        return step if step @ pull > 0 else clipped(scale * pull)


def _two_loops(secants: list[tuple[Floats, Floats]], scale: Floats, pull: Floats) -> Floats:
    """Apply the inverse Hessian that the secants make of a diagonal ``scale``."""
    direction, shares = pull.copy(), []
    for step, change in reversed(secants):
        shares.append(step @ direction / (step @ change))
        direction -= shares[-1] * change
    for step, change in secants[-1:]:
        scale = scale * (step @ change) / (change @ (scale * change))
    direction *= scale
    for step, change in secants:
        direction += (shares.pop() - change @ direction / (step @ change)) * step
    return direction


@kernel
def _bordered(hessian: Floats, rows: Floats, less: Floats) -> Floats:
    """With further rows and columns, damped past the rounding of single precision."""
    held, size = len(hessian), rows.shape[1]
    grown = np.empty((size, size))
    for j in range(held):
        for k in range(held):
            grown[j, k] = hessian[j, k]
    for j in range(held, size):
        for k in range(j + 1):
            grown[j, k] = grown[k, j] = rows[j - held, k] - less[j - held, k]
        grown[j, j] += 2e-6 * rows[j - held, j] + 1e-12
    return grown


@kernel
def _update(hessian: Floats, step: Floats, change: Floats) -> None:
    """BFGS, unless the step shows too little curvature to be trusted."""
    expected = hessian @ step
    seen, foreseen = step @ change, step @ expected
    if seen > 0.05 * foreseen > 0:
        for j in range(len(step)):
            gained, lost, row = change[j] / seen, expected[j] / foreseen, hessian[j]
            for k in range(len(step)):
                row[k] += gained * change[k] - lost * expected[k]


@kernel
def _penalised_step(
    hessian: Floats, gradient: Floats, coef: Floats, l1: Floats, ridge: Floats, tolerance: float
) -> Floats:
    """Minimise the quadratic model with its penalties, by coordinate descent.

    Where that is slow, or there is no L1 penalty, solve for the non-zero coefficients outright.
    """
    moved, slope, smooth = coef.copy(), gradient.copy(), not l1.any()
    own = np.diag(hessian)
    inverse = 1 / (own + ridge)
    for sweep in range(1, _MOST_SWEEPS):
        if smooth or sweep % _SWEEPS_BEFORE_SOLVING == 0:
            _solve_support(hessian, slope, moved, l1, ridge)
        settled = True
        for j in range(len(coef)):
            free = moved[j] * own[j] - slope[j]
            new = (free - min(max(free, -l1[j]), l1[j])) * inverse[j]
            change = new - moved[j]
            if abs(change) > (0.2 * tolerance * inverse[j] if new * moved[j] > 0 else 0):
                settled &= abs(change) <= tolerance * inverse[j]
                moved[j] += change
                row = hessian[j]
                for k in range(len(coef)):
                    slope[k] += change * row[k]
        if settled or smooth:
            break
    return moved - coef


@kernel
def _solve_support(hessian: Floats, slope: Floats, coef: Floats, l1: Floats, ridge: Floats) -> None:
    """A Newton step on the coefficients that are free, up to the first that reaches zero."""
    free = np.flatnonzero((coef != 0) | (l1 == 0))
    system, pull = np.empty((len(free), len(free))), np.empty(len(free))
    for a, j in enumerate(free):
        for b, k in enumerate(free):
            system[a, b] = hessian[j, k]
        system[a, a] += ridge[j]
        pull[a] = -(slope[j] + ridge[j] * coef[j] + l1[j] * np.sign(coef[j]))
    newton, length, first = np.linalg.solve(system, pull), 1.0, -1
    for a, j in enumerate(free):
        if l1[j] and 0 < -coef[j] / newton[a] < length:
            length, first = -coef[j] / newton[a], a
    for a, j in enumerate(free):
        change = -coef[j] if a == first else length * newton[a]
        coef[j] += change
        for column in range(len(coef)):
            slope[column] += change * hessian[j, column]
