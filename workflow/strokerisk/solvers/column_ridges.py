"""Ridge regressions of many columns, each on all the others, solved together.

``Z`` is standardised, with zeros in its gaps, and each regression uses the rows where its column is
observed. Conjugate gradients run on all of them at once, so a step is two matrix products. Each
stops when its gradient, in the preconditioner's norm, is within a tolerance of its column's size.
They return the coefficients (a row per regression, zero at its own column), the intercepts, and
whether all converged.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_factor, cho_solve, qr
from scipy.special import logit

from strokerisk.arrays import Floats, Indices, Mask, in_parts, row_dots

TOLERANCE = 1e-4
LOGISTIC_TOLERANCE = 2e-3
MAX_STEPS = 500
Solver = Callable[["_Basis", Floats, Floats, Floats], tuple[Floats, bool]]


class _Basis:
    """The coordinates that the regressions are solved in, the last being the intercept.

    They are the features themselves, unless those outnumber the people. Then they are axes that
    span the rows, and one more along which no row varies, so a step costs far less.
    """

    def __init__(self, Z: Floats, ridge: float) -> None:
        people, features = Z.shape
        self._axes, coordinates = None, Z
        if features > people:
            self._axes, triangle = qr(Z.T.astype(np.float32), mode="economic")
            coordinates = np.column_stack([triangle.T, np.zeros(people, np.float32)])
        self.rows = np.ones((people, coordinates.shape[1] + 1), np.float32)
        self.rows[:, :-1] = coordinates
        self.ridge = np.append(np.full(coordinates.shape[1], ridge, np.float32), np.float32(0))
        system = self.rows.T @ self.rows + np.diag(people * self.ridge.astype(float))
        factor, identity = cho_factor(system.T, overwrite_a=True), np.eye(len(system), order="F")
        self._inverse = cho_solve(factor, identity, overwrite_b=True).T.astype(np.float32)

    def barred(self, columns: Indices) -> Floats:
        """For each regression, its own column's direction, and that direction preconditioned."""
        own = np.zeros((len(columns), len(self.ridge)), np.float32)
        if self._axes is None:
            own[np.arange(len(columns)), columns] = 1
            return np.stack([own, self._inverse[columns]], axis=1)
        own[:, :-2] = self._axes[columns]
        own[:, -2] = np.sqrt(np.maximum(1 - row_dots(own, own), 1e-6))
        return np.stack([own, own @ self._inverse], axis=1)

    def precondition(self, residual: Floats, barred: Floats) -> tuple[Floats, Floats]:
        """Solve with all the rows' Gram matrix, less the barred direction; and that
        squared norm.
        """
        own, pulled = barred.swapaxes(0, 1)
        residual -= own * row_dots(own, residual)[:, None]
        solved = residual @ self._inverse
        solved -= pulled * (row_dots(own, solved) / row_dots(own, pulled))[:, None]
        return solved, row_dots(residual, solved)

    def by_feature(self, coef: Floats, barred: Floats) -> Floats:
        """The features' coefficients. Each regression's own is left for the caller to zero."""
        if self._axes is None:
            return coef[:, :-1]
        own = barred[:, 0]
        return (coef[:, :-2] - own[:, :-2] * (coef[:, -2] / own[:, -2])[:, None]) @ self._axes.T


def regress_columns(Z: Floats, observed: Mask, ridge: float) -> tuple[Floats, Floats, bool]:
    """For every column j, over its nⱼ rows, minimise ‖zⱼ − b − Z₋ⱼ·w‖² + ridge·nⱼ·‖w‖²."""
    return _solve(_regress, Z, observed, np.arange(Z.shape[1]), ridge)


def classify_columns(
    Z: Floats, observed: Mask, columns: Indices, ridge: float
) -> tuple[Floats, Floats, bool]:
    """For each two-valued column, minimise the logistic loss plus (ridge/8)·nⱼ·‖w‖².

    The loss bends at most a quarter as much as half a square does, and the penalty follows suit.
    """
    return _solve(_classify, Z, observed, columns, ridge)


def _solve(
    solver: Solver, Z: Floats, observed: Mask, columns: Indices, ridge: float
) -> tuple[Floats, Floats, bool]:
    """Some hundreds of regressions at a time, which bounds the memory."""
    basis, converged = _Basis(Z, ridge), True
    coef, intercept = np.empty((len(columns), Z.shape[1])), np.empty(len(columns))
    for part in in_parts((len(columns), len(Z)), max(Z.size // 4, 2**22)):
        barred, seen = basis.barred(columns[part]), observed.T[columns[part]]
        solved, settled = solver(basis, barred, Z.T[columns[part]].astype(np.float32), seen)
        coef[part], intercept[part] = basis.by_feature(solved, barred), solved[:, -1]
        converged &= settled
    coef[np.arange(len(columns)), columns] = 0
    return coef, intercept, converged


def _regress(basis: _Basis, barred: Floats, targets: Floats, seen: Mask) -> tuple[Floats, bool]:
    counts, live = np.maximum(seen.sum(axis=1), 1).astype(np.float32), np.arange(len(seen))
    residual = targets @ basis.rows  # gaps are zeros, so they add nothing
    coef = np.zeros_like(residual)
    direction, size = basis.precondition(residual, barred)
    for _ in range(MAX_STEPS):
        going = size > TOLERANCE**2 * counts[live]
        state = live, barred, residual, direction, size
        live, barred, residual, direction, size = (each[going] for each in state)
        if not len(live):
            break
        fitted = direction @ basis.rows.T
        fitted *= seen[live]
        product = fitted @ basis.rows + counts[live, None] * basis.ridge * direction
        length = (size / row_dots(direction, product))[:, None]
        coef[live] += length * direction
        residual -= length * product
        previous, (solved, size) = size, basis.precondition(residual, barred)
        direction = solved + (size / previous)[:, None] * direction
    return coef, not len(live)


def _classify(basis: _Basis, barred: Floats, targets: Floats, seen: Mask) -> tuple[Floats, bool]:
    upper, counts, live = targets > 0, seen.sum(axis=1, dtype=np.float32), np.arange(len(seen))
    share, coef = upper.sum(axis=1) / counts, np.zeros_like(barred[:, 0])
    coef[:, -1] = logit(share)
    odds = np.repeat(coef[:, -1:], len(basis.rows), axis=1)
    direction, earlier, previous = np.zeros_like(coef), np.zeros_like(coef), np.ones_like(counts)
    for _ in range(MAX_STEPS):
        chance, penalty = 0.5 + np.tanh(odds / 2) / 2, counts[live, None] * basis.ridge / 4
        residual = ((upper - chance) * seen) @ basis.rows - penalty * coef[live]
        solved, size = basis.precondition(residual, barred)
        going = size > LOGISTIC_TOLERANCE**2 * (counts * share * (1 - share))[live]
        # Polak and Ribière's direction, and one Newton step along it, held short of a wild leap.
        carried = np.maximum(size - row_dots(earlier, solved), 0) / previous
        direction = solved + carried[:, None] * direction
        change = direction @ basis.rows.T
        bend = row_dots(seen * chance * (1 - chance) * change, change)
        bend += row_dots(penalty * direction, direction)
        limit = 4 / np.maximum(np.abs(change).max(axis=1), 1e-20)
        length = np.clip(row_dots(residual, direction) / np.maximum(bend, 1e-20), -limit, limit)
        coef[live] += length[:, None] * direction
        odds += length[:, None] * change
        state = live, barred, odds, upper, seen, direction, residual, size
        live, barred, odds, upper, seen, direction, earlier, previous = (a[going] for a in state)
        if not len(live):
            break
    return coef, not len(live)
