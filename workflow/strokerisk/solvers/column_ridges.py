"""Ridge regressions of many columns, each on all the others, solved together.

``Z`` is standardised, with zeros in its gaps, and each regression uses the rows where its column is
observed. Conjugate gradients run on all of them at once, so a step is two matrix products. Each
stops when its gradient, in the preconditioner's norm, is within a tolerance of its column's size.
They return the coefficients (a row per regression, zero at its own column), the intercepts, and
whether all converged.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.special import expit, logit

from strokerisk.arrays import Floats, Indices, Mask

TOLERANCE = 1e-4
LOGISTIC_TOLERANCE = 2e-3
MAX_STEPS = 500


class _Design:
    """The columns with an intercept, and their Gram matrix over all rows as a preconditioner."""

    def __init__(self, Z: Floats, ridge: float) -> None:
        people, features = Z.shape
        self.rows = np.ones((people, features + 1), np.float32)
        self.rows[:, :features] = Z
        self.ridge = np.append(np.full(features, ridge, np.float32), np.float32(0))
        self.gram = self.rows.T @ self.rows
        system = self.gram + np.diag(people * self.ridge.astype(float))
        self._inverse = cho_solve(cho_factor(system), np.eye(features + 1)).astype(np.float32)

    def precondition(self, residual: Floats, own: Indices) -> tuple[Floats, Floats]:
        """Solve with the Gram matrix less each regression's own column; and that norm, squared."""
        rows = np.arange(len(own))
        residual[rows, own] = 0
        solved = residual @ self._inverse
        solved -= self._inverse[own] * (solved[rows, own] / self._inverse[own, own])[:, None]
        solved[rows, own] = 0
        return solved, _dots(residual, solved)


def regress_columns(Z: Floats, observed: Mask, ridge: float) -> tuple[Floats, Floats, bool]:
    """For every column j, over its nⱼ rows, minimise ‖zⱼ − b − Z₋ⱼ·w‖² + ridge·nⱼ·‖w‖²."""
    design, seen = _Design(Z, ridge), np.ascontiguousarray(observed.T)
    counts = np.maximum(seen.sum(axis=1), 1).astype(np.float32)
    live = np.arange(Z.shape[1])
    residual = design.gram[:-1].copy()  # gaps are zeros, so they add nothing to Zᵀzⱼ
    coef = np.zeros_like(residual)
    direction, size = design.precondition(residual, live)
    for _ in range(MAX_STEPS):
        going = size > TOLERANCE**2 * counts[live]
        live, residual, direction, size = (a[going] for a in (live, residual, direction, size))
        if not len(live):
            break
        fitted = direction @ design.rows.T
        fitted *= seen[live]
        product = fitted @ design.rows + counts[live, None] * design.ridge * direction
        length = (size / _dots(direction, product))[:, None]
        coef[live] += length * direction
        residual -= length * product
        previous, (solved, size) = size, design.precondition(residual, live)
        direction = solved + (size / previous)[:, None] * direction
    return coef[:, :-1].astype(float), coef[:, -1].astype(float), not len(live)


def classify_columns(
    Z: Floats, observed: Mask, columns: Indices, ridge: float
) -> tuple[Floats, Floats, bool]:
    """For each two-valued column, minimise the logistic loss plus (ridge/8)·nⱼ·‖w‖².

    The loss bends at most a quarter as much as half a square does, and the penalty follows suit.
    """
    design, seen = _Design(Z, ridge), observed[:, columns].T.astype(np.float32)
    upper, counts = (Z[:, columns].T > 0).astype(np.float32), seen.sum(axis=1)
    share, live = upper.sum(axis=1) / counts, np.arange(len(columns))
    coef = np.zeros((len(columns), Z.shape[1] + 1), np.float32)
    coef[:, -1] = logit(share)
    odds = np.repeat(coef[:, -1:], len(Z), axis=1)
    direction, earlier, previous = np.zeros_like(coef), np.zeros_like(coef), np.ones_like(counts)
    for _ in range(MAX_STEPS):
        chance, penalty = expit(odds), counts[live, None] * design.ridge / 4
        residual = ((upper - chance) * seen) @ design.rows - penalty * coef[live]
        solved, size = design.precondition(residual, columns[live])
        going = size > LOGISTIC_TOLERANCE**2 * (counts * share * (1 - share))[live]
        # Polak and Ribière's direction, and one Newton step along it, held short of a wild leap.
        carried = np.maximum(size - _dots(earlier, solved), 0) / previous
        direction = solved + carried[:, None] * direction
        change = direction @ design.rows.T
        bend = _dots(seen * chance * (1 - chance) * change, change) + _dots(
            penalty * direction, direction
        )
        limit = 4 / np.maximum(np.abs(change).max(axis=1), 1e-20)
        length = np.clip(_dots(residual, direction) / np.maximum(bend, 1e-20), -limit, limit)[
            :, None
        ]
        coef[live] += length * direction
        state = live, odds + length * change, upper, seen, direction, residual, size
        live, odds, upper, seen, direction, earlier, previous = (a[going] for a in state)
        if not len(live):
            break
    return coef[:, :-1].astype(float), coef[:, -1].astype(float), not len(live)


def _dots(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)
