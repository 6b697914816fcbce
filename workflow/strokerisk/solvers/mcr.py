"""Margin-based censored regression, by an augmented Lagrangian with semismooth Newton steps.

Every term of the objective but the ridge is a function of one residual r, and has a slope of the
form cost · clip(multiplier + stiffness · r, lowest, highest):

    term         r            stiffness   lowest, highest
    case         f − z        2           −2, 2             exact: this is Huber's slope
    non-case     f + margin   σ            0, 1             a hinge, smoothed around its multiplier
    coefficient  w            ∝ σ         −1, 1             |w|, likewise

So one loop serves all three. Only terms strictly inside their limits enter the Hessian.
"""

from typing import NamedTuple

import numpy as np

from strokerisk.arrays import Floats, Indices
from strokerisk.jit import kernel
from strokerisk.solvers.solution import Solution

TOLERANCE = 1e-6
MAX_STEPS = 500
COLLAPSE = 1e-6


class _Terms(NamedTuple):
    target: Floats
    cost: Floats
    multiplier: Floats
    stiffness: Floats
    lowest: Floats
    highest: Floats


class CensoredProblem:
    """With f = Xw + b and weights v that sum to 1, minimise

        Σ_cases v·huber(f − z) + C·Σ_non-cases v·max(0, margin + f) + gamma·‖w‖² + l1·‖w‖₁.

    It stops when the duality gap is within ``TOLERANCE`` of the objective. A fit has collapsed if
    its objective is within ``COLLAPSE`` of the best with an intercept alone, and is then that
    constant. ``rows`` are those of ``X`` that count, the first ``len(z)`` being the cases.
    """

    def __init__(self, X: Floats, rows: Indices, weight: Floats, z: Floats) -> None:
        self.design, self.centre, self.variance = _centred_with_ones(X, rows)
        self.weight, self.z = weight / weight.sum(), z
        self._last: tuple[Floats, Floats] | None = None

    def solve(self, C: float, gamma: float, l1: float, margin: float) -> Solution:
        """Solve at one setting, starting from the previous call's solution."""
        cases, people, features = len(self.z), len(self.weight), len(self.centre)
        sizes = [cases, people - cases, features]
        hinge_cost = C * self.weight[cases:]
        intercept, constant = _best_constant(self.z, self.weight, hinge_cost.sum(), margin)
        coef, multiplier = self._last or (
            np.append(np.zeros(features), intercept),
            np.repeat([0.0, 0.5, 0.0], sizes),
        )
        stiffness = np.repeat([2.0, 3.0, 0.1], sizes)
        stiffness[people:] *= hinge_cost.sum() * self.variance / (l1 or 1)
        terms = _Terms(
            target=np.concatenate([self.z, np.repeat([-float(margin), 0.0], sizes[1:])]),
            cost=np.concatenate([self.weight[:cases], hinge_cost, np.full(features, l1)]),
            multiplier=multiplier,
            stiffness=stiffness,
            lowest=np.repeat([-2.0, 0.0, -1.0], sizes),
            highest=np.repeat([2.0, 1.0, 1.0], sizes),
        )
        # The dual divides by gamma; a ridge this small changes no digit that is reported.
        ridge = max(float(gamma), 1e-12)
        objective, bound = _minimise(self.design, cases, terms, ridge, coef, constant, MAX_STEPS)
        self._last = coef, multiplier
        w, b = coef[:-1].copy(), coef[-1] - self.centre @ coef[:-1]
        gap = 1 - bound / min(objective, constant) if constant else 0.0
        collapsed = objective >= constant * (1 - COLLAPSE)
        if collapsed:
            w, b, objective = np.zeros(features), intercept, constant
        return Solution(w, b, objective, gap, bool(gap <= TOLERANCE + 1e-15), collapsed)


@kernel
def _minimise(
    design: Floats,
    cases: int,
    terms: _Terms,
    gamma: float,
    coef: Floats,
    constant: float,
    max_steps: int,
) -> tuple[float, float]:
    """Improve ``coef`` and the multipliers in place. Return the objective and its lower bound."""
    people, size = design.shape
    residual = _effect(design, coef) - terms.target
    slope, bent = np.empty(len(residual)), np.zeros(len(residual))
    grams, in_gram = np.zeros((2, size, size)), np.zeros(people)
    pull, in_pull = np.zeros(size), np.zeros(people)
    objective, bound = np.inf, 0.0
    for _ in range(max_steps):
        for i in range(len(residual)):
            free = terms.multiplier[i] + terms.stiffness[i] * residual[i]
            slope[i] = min(max(free, terms.lowest[i]), terms.highest[i])
            bent[i] = terms.cost[i] if slope[i] == free else 0.0
        force = terms.cost * slope
        _update_pull(pull, design, in_pull, force[:people])
        objective, slack = _objective(terms, cases, residual, slope, gamma)
        bound = max(bound, _lower_bound(design, terms, cases, slope, pull, gamma))
        if min(objective, constant) * (1 - TOLERANCE) <= bound:
            break

        _update_gram(grams[0], design[:cases], in_gram[:cases], bent[:cases])
        _update_gram(grams[1], design[cases:], in_gram[cases:], bent[cases:people])
        gradient, hessian = pull.copy(), 2 * grams[0] + terms.stiffness[cases] * grams[1]
        for k in range(size - 1):
            gradient[k] += force[people + k] + 2 * gamma * coef[k]
            hessian[k, k] *= 1 + 1e-12
            hessian[k, k] += bent[people + k] * terms.stiffness[people + k] + 2 * gamma
        hessian[-1, -1] += 1e-9
        step = np.linalg.solve(hessian, -gradient)
        change = _effect(design, step)
        descent = -np.dot(gradient, step)
        length = _line_search(terms, residual, change, people, gamma, descent)
        coef += length * step
        residual += length * change

        # Once the smoothed problem is all but solved, move the multipliers and smooth less.
        if descent <= 0.03 * slack:
            for i in range(cases, len(residual)):
                free = terms.multiplier[i] + terms.stiffness[i] * residual[i]
                terms.multiplier[i] = min(max(free, terms.lowest[i]), terms.highest[i])
            if terms.stiffness[cases] < 1e7:
                terms.stiffness[cases:] *= 3
    return objective, bound


@kernel
def _effect(design: Floats, coef: Floats) -> Floats:
    """What coefficients add to every term's residual: the scores, then the weights themselves."""
    return np.concatenate((design @ coef, coef[:-1]))


@kernel
def _objective(
    terms: _Terms, cases: int, residual: Floats, slope: Floats, gamma: float
) -> tuple[float, float]:
    """The exact objective, and the part of the duality gap that the smoothing accounts for."""
    total = slack = 0.0
    for i in range(cases):
        total += terms.cost[i] * slope[i] * (residual[i] - slope[i] / 4)
    for i in range(cases, len(residual)):
        exact = max(terms.lowest[i] * residual[i], residual[i])
        ridge = gamma * residual[i] ** 2 if terms.lowest[i] else 0.0
        total += terms.cost[i] * exact + ridge
        slack += terms.cost[i] * (exact - slope[i] * residual[i])
    return total, slack


@kernel
def _lower_bound(
    design: Floats, terms: _Terms, cases: int, slope: Floats, pull: Floats, gamma: float
) -> float:
    """The dual objective at the current slopes.

    The free intercept needs the slopes to sum to zero, so the heavier of the negative and the
    positive ones are scaled down until they do.
    """
    people, size = design.shape
    down = (terms.cost[:cases] * np.minimum(slope[:cases], 0)) @ design[:cases]
    up = pull - down
    if down[-1] >= 0 or up[-1] <= 0:
        return 0.0
    of_down, of_up = min(-up[-1] / down[-1], 1.0), min(-down[-1] / up[-1], 1.0)
    bound = 0.0
    for i in range(cases):
        dual = slope[i] * (of_down if slope[i] < 0 else of_up)
        bound -= terms.cost[i] * dual * (terms.target[i] + dual / 4)
    for i in range(cases, people):
        bound -= terms.cost[i] * of_up * slope[i] * terms.target[i]
    for k in range(size - 1):
        total = of_down * down[k] + of_up * up[k]
        bound -= max(abs(total) - terms.cost[people + k], 0.0) ** 2 / (4 * gamma)
    return bound


@kernel
def _update_pull(pull: Floats, rows: Floats, held: Floats, wanted: Floats) -> None:
    """Bring Σ weight·x from the ``held`` weights to the ``wanted``. Most stay at a limit."""
    if 3 * (held != wanted).sum() > len(held):
        pull[:] = wanted @ rows
        held[:] = wanted
    for i in range(len(held)):
        change = wanted[i] - held[i]
        if change:
            for k in range(len(pull)):
                pull[k] += change * rows[i, k]
            held[i] = wanted[i]


@kernel
def _update_gram(gram: Floats, rows: Floats, held: Floats, wanted: Floats) -> None:
    """Bring Σ weight·xxᵀ from the ``held`` weights to the ``wanted``, by the shorter way."""
    changed = active = 0
    for i in range(len(held)):
        changed += held[i] != wanted[i]
        active += wanted[i] != 0
    if active < changed:
        gram[:], held[:], changed = 0, 0, active
    batch = min(changed, 2048), rows.shape[1]
    plain, scaled, used = np.empty(batch), np.empty(batch), 0
    for i in range(len(held)):
        if held[i] != wanted[i]:
            for k in range(rows.shape[1]):
                plain[used, k] = rows[i, k]
                scaled[used, k] = (wanted[i] - held[i]) * rows[i, k]
            held[i] = wanted[i]
            used, changed = used + 1, changed - 1
            if used == len(plain) or not changed:
                gram += plain[:used].T @ scaled[:used]
                used = 0


@kernel
def _line_search(
    terms: _Terms, residual: Floats, change: Floats, people: int, gamma: float, descent: float
) -> float:
    """Where the slope along the step, which is piecewise linear and rising, is close to zero."""
    ridge_slope = 2 * gamma * (residual[people:] @ change[people:])
    ridge_bend = 2 * gamma * (change[people:] @ change[people:])
    low, high, length = 0.0, np.inf, 1.0
    for _ in range(100):
        slope, bend = ridge_slope + length * ridge_bend, ridge_bend
        for i in range(len(residual)):
            free = terms.multiplier[i] + terms.stiffness[i] * (residual[i] + length * change[i])
            clipped = min(max(free, terms.lowest[i]), terms.highest[i])
            slope += terms.cost[i] * clipped * change[i]
            bend += (clipped == free) * terms.cost[i] * terms.stiffness[i] * change[i] ** 2
        if abs(slope) <= 0.01 * descent + 1e-18:
            break
        low, high = (length, high) if slope < 0 else (low, length)
        length -= slope / bend
        if not low < length < high:
            length = 2 * low if high == np.inf else (low + high) / 2
    return length


@kernel
def _best_constant(
    z: Floats, weight: Floats, hinge_cost: float, margin: float
) -> tuple[float, float]:
    """The best intercept with no features, by bisection on its slope; and its objective."""
    low, high = -margin, max(z.max(), -margin)
    objective = 0.0
    for _ in range(55):
        intercept = (low + high) / 2
        slope, objective = hinge_cost, hinge_cost * (intercept + margin)
        for i in range(len(z)):
            huber_slope = min(max(2 * (intercept - z[i]), -2.0), 2.0)
            slope += weight[i] * huber_slope
            objective += weight[i] * huber_slope * (intercept - z[i] - huber_slope / 4)
        low, high = (intercept, high) if slope < 0 else (low, intercept)
    return intercept, objective


@kernel
def _centred_with_ones(X: Floats, rows: Indices) -> tuple[Floats, Floats, Floats]:
    """The design matrix, and each column's mean and variance."""
    people, features = len(rows), X.shape[1]
    centre, variance = np.zeros(features), np.zeros(features)
    for row in rows:
        for k in range(features):
            centre[k] += X[row, k]
    centre /= people
    design = np.empty((people, features + 1))
    for i, row in enumerate(rows):
        for k in range(features):
            design[i, k] = X[row, k] - centre[k]
            variance[k] += design[i, k] ** 2
        design[i, features] = 1
    return design, centre, variance / people
