"""One fold of forward search: the SVM on the chosen features plus each candidate, all at once."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from strokerisk.arrays import Floats, Indices, row_dots
from strokerisk.jit import kernel
from strokerisk.solvers.svm import RankingProblem

TOLERANCE = 1e-7
MAX_STEPS = 200
BINS_PER_UNIT = 32


class Extensions:
    """Solves ``RankingProblem`` for every one-feature extension of a growing set.

    Each candidate starts from the parent's solution and takes quasi-Newton steps with the parent's
    Hessian, bordered by its own row, so a step for all of them is two matrix products. Its first
    step also makes up for what its first step missed by at the size before. Scores are
    binned on a grid in place of being sorted, which smooths the hinge over 1/``BINS_PER_UNIT``.
    A candidate stops when a step promises less than ``TOLERANCE``; one that has not by
    ``MAX_STEPS`` goes to the exact solver. ``rows`` are those of ``X`` that count, the first
    ``cases`` being the cases.
    """

    def __init__(self, X: Floats, rows: Indices, weight: Floats, cases: int, alpha: float) -> None:
        self._X, self._rows, self._given_weight = X, rows, weight
        self._cases, self._alpha = cases, alpha
        whole = self._problem()
        self.centre, self._weight = whole.centre, whole.weight.astype(np.float32)
        self._columns = np.ascontiguousarray(whole.X.T, dtype=np.float32)
        self.order: Indices = np.arange(X.shape[1])
        """The chosen features, then the candidates."""
        self._coef: Floats = np.zeros(0)
        self._curved_at: Floats = np.full(len(rows), np.inf)
        self._missed = np.zeros((X.shape[1], 1))  # by each candidate's first step, last time
        self.converged = True

    def solve(self) -> Floats:
        """A row per candidate: the chosen features' coefficients, then the candidate's own."""
        size = len(self._coef)
        scores = self._coef.astype(np.float32) @ self._columns[:size]
        self._refresh_hessian(scores)
        newton = _Bordered(self._hessian, self.order, size, self._alpha)

        live = np.arange(len(self.order) - size)
        parent = np.tile(np.append(self._coef, 0), (len(live), 1))
        gradient: Floats = self._alpha * parent
        nothing_added = np.zeros(1, np.int64), np.zeros(1, np.float32)
        _to_slopes(scores[None], self._weight, self._cases, self._columns, *nothing_added)
        pull = self._columns @ scores
        gradient[:, :size] += pull[:size]
        gradient[:, size] += pull[size:]
        full = newton.steps(gradient, live)
        step: Floats = full + self._missed
        guess = parent + full
        solved = parent + step
        if not size:  # a lone feature ranks people by its sign alone, which one step gets right
            return solved
        for _ in range(MAX_STEPS):
            before, gradient = gradient, self._gradient(solved[live], live)
            earlier, full = full, newton.steps(gradient, live)
            # Barzilai and Borwein's step length makes up for a Hessian that has gone stale.
            change = gradient - before
            length = row_dots(step, change) / np.maximum(row_dots(earlier - full, change), 1e-30)
            step = full * length.clip(0.01, 2)[:, None]
            solved[live] += step
            going = -row_dots(gradient, full) > 2 * TOLERANCE
            live, step, gradient, full = (each[going] for each in (live, step, gradient, full))
            if not len(live):
                break
        for candidate in live.tolist():
            solved[candidate] = self._solve_exactly(candidate, solved[candidate])
        self._missed = solved - guess
        return solved

    def choose(self, candidate: int, coef: Floats) -> None:
        """Add a candidate, given by its row in the last ``solve``, to the chosen features."""
        pair = [len(self._coef), len(self._coef) + candidate]
        self.order[pair], self._columns[pair] = self.order[pair[::-1]], self._columns[pair[::-1]]
        self._coef = coef
        self._missed[candidate] = self._missed[0]
        self._missed = np.insert(self._missed[1:], -1, 0, axis=1)

    def _problem(self, columns: Indices | slice = slice(None)) -> RankingProblem:
        """Made when needed: one kept for each fold would hold the matrix ten times over."""
        return RankingProblem(self._X[:, columns][self._rows], self._given_weight, self._cases)

    def _refresh_hessian(self, scores: Floats) -> None:
        """Over all features, so it serves later steps too, until the scores have moved on."""
        if np.abs(scores - self._curved_at).mean() > 0.1:
            self._curved_at, whole = scores.astype(float), self._problem()
            pairs = whole.pairs(self._curved_at, 0.3 if scores.std() > 0.3 else 1.5)
            self._hessian = whole.curvature(pairs) + self._alpha * np.eye(len(self.order))

    def _gradient(self, coef: Floats, candidates: Indices) -> Floats:
        size = len(self._coef)
        single = coef.astype(np.float32)
        scores = single[:, :size] @ self._columns[:size]
        own = _to_slopes(
            scores,
            self._weight,
            self._cases,
            self._columns,
            size + candidates,
            single[:, size].copy(),
        )
        return np.column_stack([scores @ self._columns[:size].T, own]) + self._alpha * coef

    def _solve_exactly(self, candidate: int, start: Floats) -> Floats:
        size = len(self._coef)
        columns = np.append(self.order[:size], self.order[size + candidate])
        solution = self._problem(columns).solve(self._alpha, start)
        self.converged &= solution.converged
        return solution.coef


class _Bordered:
    """The Hessian of the first ``size`` features in ``order``, bordered by each of the rest."""

    def __init__(self, hessian: Floats, order: Indices, size: int, alpha: float) -> None:
        own, border = np.split(hessian.take(order[:size], axis=0).take(order, axis=1), [size], 1)
        self._inverse = cho_solve(cho_factor(own), np.eye(size), check_finite=False)
        self._shadow = border.T @ self._inverse  # each candidate's projection on the chosen
        unexplained = hessian.diagonal()[order[size:]] - row_dots(self._shadow, border.T)
        self._schur = np.maximum(unexplained, alpha)

    def steps(self, gradient: Floats, candidates: Indices) -> Floats:
        """Newton's, with a row for each candidate."""
        step, shadow, shared = np.empty_like(gradient), self._shadow[candidates], gradient[:, :-1]
        step[:, -1] = (row_dots(shadow, shared) - gradient[:, -1]) / self._schur[candidates]
        step[:, :-1] = -shared @ self._inverse - shadow * step[:, -1:]
        return step


@kernel
def _to_slopes(
    scores: Floats, weight: Floats, cases: int, columns: Floats, added: Indices, coef: Floats
) -> Floats:
    """Add each row's own candidate to its scores, then overwrite them with the loss's slopes.

    Each person's weight is shared between the two nearest grid points. Returns the loss's gradient
    by each row's own candidate.
    """
    people = scores.shape[1]
    own = np.empty(len(scores))
    cell, share = np.empty(people, np.uint32), np.empty(people, np.float32)
    scale, zero = np.float32(BINS_PER_UNIT), np.float32(0)
    for row in range(len(scores)):
        score, column = scores[row], columns[added[row]]
        for i in range(people):
            score[i] = (score[i] + coef[row] * column[i]) * scale
        for i in range(cases):
            score[i] -= scale  # a case's bar is its score − 1
        origin = np.float32(np.floor(score[:cases].min()) - 2)
        top = np.float32(np.ceil(score[:cases].max()) + 2) - origin
        for i in range(people):
            position = min(max(score[i] - origin, zero), top)
            cell[i] = np.int32(position)
            share[i] = position - np.floor(position)

        size = int(top) + 2
        mass = np.zeros((2, size, 2), np.float32)
        for i in range(people):
            kind = np.uint32(i >= cases)
            mass[kind, cell[i], 0] += weight[i]
            mass[kind, cell[i], 1] += weight[i] * share[i]
        # At each grid point: the weight of the other side below it, and half of what is on it.
        below = np.empty((2, size), np.float32)
        for side in range(2):
            total = carried = 0.0
            for point in range(size):
                here = mass[side, point, 0] - mass[side, point, 1] + carried
                below[1 - side, point] = total + here / 2 - side
                total, carried = total + here, mass[side, point, 1]
        for side, (first, last) in enumerate(((0, cases), (cases, people))):
            table = below[side]
            for i in range(np.uint32(first), np.uint32(last)):
                low = table[cell[i]]
                score[i] = weight[i] * (low + share[i] * (table[cell[i] + np.uint32(1)] - low))
        own[row] = score @ column
    return own
