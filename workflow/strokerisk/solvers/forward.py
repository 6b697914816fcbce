"""One fold of forward search: the SVM on the chosen features plus each candidate, all at once."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from strokerisk.arrays import Floats, Indices
from strokerisk.jit import kernel
from strokerisk.solvers.svm import RankingProblem

TOLERANCE = 1e-7
MAX_STEPS = 15
BINS_PER_UNIT = 32


class Extensions:
    """Solves ``RankingProblem`` for every one-feature extension of a growing set.

    Each candidate starts from the parent's solution and takes quasi-Newton steps with the parent's
    Hessian, bordered by its own row, so a step for all of them is two matrix products. Scores are
    binned on a grid in place of being sorted, which smooths the hinge over 1/``BINS_PER_UNIT``.
    A candidate stops when a step promises less than ``TOLERANCE``; one that has not by
    ``MAX_STEPS`` goes to the exact solver. The first ``cases`` rows of ``X`` are the cases.
    """

    def __init__(self, X: Floats, weight: Floats, cases: int, alpha: float) -> None:
        self._problem, self._alpha = RankingProblem(X, weight, cases), alpha
        self._weight = self._problem.weight.astype(np.float32)
        self._columns = np.ascontiguousarray(self._problem.X.T, dtype=np.float32)
        self.order: Indices = np.arange(X.shape[1])
        """The chosen features, then the candidates."""
        self._coef: Floats = np.zeros(0)
        self._curved_at: Floats = np.full(len(X), np.inf)
        self.converged = True

    def solve(self) -> Floats:
        """A row per candidate: the chosen features' coefficients, then the candidate's own."""
        size, alpha = len(self._coef), self._alpha
        scores = self._coef.astype(np.float32) @ self._columns[:size]
        self._refresh_hessian(scores)
        hessian = self._hessian[np.ix_(self.order[:size], self.order)]
        inverse = cho_solve(cho_factor(hessian[:, :size]), np.eye(size), check_finite=False)
        shadow = hessian[:, size:].T @ inverse  # each candidate's projection on the chosen
        own = self._hessian.diagonal()[self.order[size:]]
        schur = np.maximum(own - np.einsum("ij,ji->i", shadow, hessian[:, size:]), alpha)

        live = np.arange(len(own))
        solved = np.tile(np.append(self._coef, 0), (len(live), 1))
        gradient = alpha * solved
        nothing_added = np.zeros(1, np.int64), np.zeros(1, np.float32)
        _to_slopes(scores[None], self._weight, self._problem.cases, self._columns, *nothing_added)
        pull = self._columns @ scores
        gradient[:, :size] += pull[:size]
        gradient[:, size] += pull[size:]
        length = np.ones(len(live))
        for _ in range(MAX_STEPS):
            step = np.empty_like(gradient)
            explained = np.einsum("ij,ij->i", shadow[live], gradient[:, :size])
            step[:, size] = (explained - gradient[:, size]) / schur[live]
            step[:, :size] = -gradient[:, :size] @ inverse - shadow[live] * step[:, size:]
            promised = -np.einsum("ij,ij->i", gradient, step)
            solved[live] += length[:, None] * step
            # A lone feature ranks people by its sign alone, which the first step gets right.
            going = (promised > 2 * TOLERANCE) & (size > 0)
            live, step, promised, length = live[going], step[going], promised[going], length[going]
            if not len(live):
                break
            gradient = self._gradient(solved[live], live)
            # Barzilai and Borwein's step length makes up for a Hessian that has gone stale.
            gained = promised + np.einsum("ij,ij->i", gradient, step)
            length = length * promised / np.maximum(gained, length * promised / 2)
        for candidate in live.tolist():
            solved[candidate] = self._solve_exactly(candidate, solved[candidate])
        return solved

    def choose(self, candidate: int, coef: Floats) -> None:
        """Add a candidate, given by its row in the last ``solve``, to the chosen features."""
        pair = [len(self._coef), len(self._coef) + candidate]
        self.order[pair], self._columns[pair] = self.order[pair[::-1]], self._columns[pair[::-1]]
        self._coef = coef

    def _refresh_hessian(self, scores: Floats) -> None:
        """Over all features, so it serves later steps too, until the scores have moved on."""
        if np.abs(scores - self._curved_at).mean() > 0.1:
            self._curved_at = scores.astype(float)
            pairs = self._problem.pairs(self._curved_at, 0.2 if scores.std() > 0.3 else 1.5)
            self._hessian = self._problem.curvature(pairs) + self._alpha * np.eye(len(self.order))

    def _gradient(self, coef: Floats, candidates: Indices) -> Floats:
        size = len(self._coef)
        single = coef.astype(np.float32)
        scores = single[:, :size] @ self._columns[:size]
        own = _to_slopes(
            scores,
            self._weight,
            self._problem.cases,
            self._columns,
            size + candidates,
            single[:, size].copy(),
        )
        return np.column_stack([scores @ self._columns[:size].T, own]) + self._alpha * coef

    def _solve_exactly(self, candidate: int, start: Floats) -> Floats:
        size, whole = len(self._coef), self._problem
        X = whole.X.take(np.append(self.order[:size], self.order[size + candidate]), axis=1)
        solution = RankingProblem(X, whole.weight, whole.cases).solve(self._alpha, start)
        self.converged &= solution.converged
        return solution.coef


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
