"""The linear SVM that optimises AUC, without ever building the pairs."""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from strokerisk.arrays import Floats, Indices
from strokerisk.jit import kernel
from strokerisk.solvers.solution import Solution

TOLERANCE = 1e-6
MAX_STEPS = 2000
_NARROWEST = 1e-10
_ROUNDING = 1e-10  # of the running sums, where cases and non-cases all but separate


class Pairs(NamedTuple):
    """The pairwise hinge at given scores, its corner smoothed over ± ``width``.

    Each pair has a slope θ between 0 and 1, which is also its dual variable.
    """

    width: float
    hinge: float  # the exact loss, unsmoothed
    mass: float  # the weighted sum of θ
    slope: Floats  # of the smoothed loss, by each person's score
    bend: Floats  # the weight of each person's pairs that lie in the corner
    order: Indices  # the non-cases by score
    corner: Indices  # per case: the range of ``order`` that lies in its corner


class RankingProblem:
    """Minimise the weighted mean over (case i, non-case j) of max(0, 1 − (fᵢ − fⱼ)) + (α/2)‖w‖².

    Newton's method runs on the smoothed hinge, and the smoothing narrows whenever it accounts for
    most of the duality gap. It stops when the exact problem's gap is within ``TOLERANCE`` of the
    objective, give or take rounding. The first ``cases`` rows of ``X`` are the cases.
    """

    def __init__(self, X: Floats, weight: Floats, cases: int) -> None:
        self.centre, self.cases = X.mean(axis=0), cases
        self.X = np.subtract(X, self.centre, order="C")
        self.weight = np.concatenate([part / part.sum() for part in np.split(weight, [cases])])
        self._curvature: Floats | None = None

    def pairs(self, scores: Floats, width: float) -> Pairs:
        cases = self.cases
        order = cases + np.argsort(scores[cases:])
        hinge, mass, slope, bend, corner = _scan(
            scores, self.weight, np.argsort(scores[:cases]), order, width
        )
        return Pairs(width, hinge, mass, slope, bend, order, corner)

    def curvature(self, pairs: Pairs) -> Floats:
        """The smoothed loss's Hessian: the sum of (xᵢ − xⱼ)(xᵢ − xⱼ)ᵀ over pairs in the corner."""
        rooted, partners = _corner_rows(self.X, self.weight, pairs.bend, pairs.order, pairs.corner)
        cross = self.X[: self.cases].T @ partners
        return np.asarray((rooted.T @ rooted - cross - cross.T) / (2 * pairs.width))

    def solve(self, alpha: float, start: Floats | None = None) -> Solution:
        """Solve at one penalty. The Hessian carries over between calls, as long as it serves."""
        X = self.X
        coef = np.zeros(X.shape[1]) if start is None else start
        scores = X @ coef
        pairs = self.pairs(scores, 1.5 if start is None else 0.1)
        factor, previous, bound, wider = None, np.inf, 0.0, coef
        for _ in range(MAX_STEPS):
            pull = pairs.slope @ X
            gradient = pull + alpha * coef
            objective = pairs.hinge + alpha / 2 * (coef @ coef)
            dual = pairs.mass - (pull @ pull) / (2 * alpha)
            bound = max(bound, dual)
            if converged := bool(objective - bound <= TOLERANCE * objective + _ROUNDING):
                break
            unsolved = (gradient @ gradient) / (2 * alpha)
            if unsolved < (objective - dual) / 2 and pairs.width > _NARROWEST:
                # Once the same pairs stay in the corner, the solution is linear in its width.
                coef, wider = coef + (coef - wider) / 5 * (pairs.width < 0.003), coef
                scores = X @ coef
                pairs, previous = self.pairs(scores, pairs.width / 5), np.inf
                continue
            if self._curvature is None or unsolved > previous / 4:
                self._curvature, factor = self.curvature(pairs), None
            if factor is None:
                factor = _factorise(self._curvature, alpha)
            step = -dpotrs(factor, gradient)[0]
            change = X @ step
            ridge = (alpha * (coef @ step), alpha * (step @ step))
            length, pairs = self._line_search(pairs, scores, change, ridge)
            coef, scores, previous = coef + length * step, scores + length * change, unsolved
        return Solution(coef, 0.0, objective, 1 - bound / objective, converged)

    def _line_search(
        self, pairs: Pairs, scores: Floats, change: Floats, ridge: tuple[float, float]
    ) -> tuple[float, Pairs]:
        """Take the whole step unless it overshoots; then close in on where the slope is zero."""
        initial = pairs.slope @ change + ridge[0]
        low, low_slope, high, high_slope = 0.0, initial, 1.0, np.inf
        length = 1.0
        for attempt in range(60):
            if attempt:
                secant = low_slope / (low_slope - high_slope) if high_slope > low_slope else 0.5
                length = low + (high - low) * (secant if attempt % 2 else 0.5)
            pairs = self.pairs(scores + length * change, pairs.width)
            slope = pairs.slope @ change + ridge[0] + length * ridge[1]
            if slope > -0.2 * initial:
                high, high_slope = length, slope
            elif attempt and slope < 0.2 * initial:
                low, low_slope = length, slope
            else:
                break
        return length, pairs


def _factorise(curvature: Floats, alpha: float) -> Floats:
    """Cholesky, with the diagonal raised past the rounding error of a narrow corner."""
    shift = alpha + 1e-12 * np.abs(curvature.diagonal())
    while True:
        factor, failed = dpotrf(curvature + np.diag(shift))
        if not failed:
            return np.asarray(factor)
        shift *= 10


@kernel
def _scan(
    scores: Floats, weight: Floats, cases: Indices, non_cases: Indices, width: float
) -> tuple[float, float, Floats, Floats, Indices]:
    """Every sum over pairs, from running sums over both groups in order of score.

    A pair's hinge is its non-case's score less its case's bar, which is that case's score − 1.
    """
    bars, others = scores[cases] - 1, scores[non_cases]
    bar_weight, bar_sum = _running_sums(bars, weight[cases])
    other_weight, other_sum = _running_sums(others, weight[non_cases])
    slope, bend = np.empty(len(scores)), np.empty(len(scores))
    corner = np.empty((len(cases), 2), np.int64)
    # Rounding in the running sums would swamp a very narrow corner, so add its few pairs directly.
    few = 256 if width < 1e-4 else 0
    hinge = mass = 0.0
    low = middle = high = 0
    for i, bar in enumerate(bars):
        low = _advance(others, low, bar - width)
        middle = _advance(others, middle, bar)
        high = _advance(others, high, bar + width)
        inside = other_weight[high] - other_weight[low]
        excess = other_sum[high] - other_sum[low] - bar * inside
        if high - low < few:
            excess = 0.0
            for j in range(low, high):
                excess += weight[non_cases[j]] * (others[j] - bar)
        ramp = (inside + excess / width) / 2
        person = cases[i]
        slope[person] = -weight[person] * (other_weight[-1] - other_weight[high] + ramp)
        bend[person] = weight[person] * inside
        corner[person, 0], corner[person, 1] = low, high
        mass -= slope[person]
        above = other_weight[-1] - other_weight[middle]
        hinge += weight[person] * (other_sum[-1] - other_sum[middle] - bar * above)
    low = high = 0
    for j, score in enumerate(others):
        low = _advance(bars, low, score - width)
        high = _advance(bars, high, score + width)
        inside = bar_weight[high] - bar_weight[low]
        excess = score * inside - (bar_sum[high] - bar_sum[low])
        if high - low < few:
            excess = 0.0
            for i in range(low, high):
                excess += weight[cases[i]] * (score - bars[i])
        ramp = (inside + excess / width) / 2
        person = non_cases[j]
        slope[person] = weight[person] * (bar_weight[low] + ramp)
        bend[person] = weight[person] * inside
    return hinge, mass, slope, bend, corner


@kernel
def _advance(ascending: Floats, position: int, limit: float) -> int:
    while position < len(ascending) and ascending[position] <= limit:
        position += 1
    return position


@kernel
def _running_sums(values: Floats, weight: Floats) -> tuple[Floats, Floats]:
    weights, sums = np.zeros(len(values) + 1), np.zeros(len(values) + 1)
    for i in range(len(values)):
        weights[i + 1] = weights[i] + weight[i]
        sums[i + 1] = sums[i] + weight[i] * values[i]
    return weights, sums


@kernel
def _corner_rows(
    X: Floats, weight: Floats, bend: Floats, order: Indices, corner: Indices
) -> tuple[Floats, Floats]:
    """The rows that bend, scaled by √bend; and for each case, its corner's weighted sum of rows."""
    people, features = X.shape
    rooted = np.empty((people, features))
    used = 0
    for person in range(people):
        if bend[person] > 0:
            root = np.sqrt(bend[person])
            for k in range(features):
                rooted[used, k] = root * X[person, k]
            used += 1

    # Keep the running sum only where some case's corner starts or ends.
    slot = np.zeros(len(order) + 1, np.int64)
    for boundary in corner.ravel():
        slot[boundary] = 1
    running = np.zeros((corner.size + 1, features))
    current = 0
    for position in range(len(order) + 1):
        if slot[position]:
            slot[position] = current
            for k in range(features):
                running[current + 1, k] = running[current, k]
            current += 1
        if position < len(order) and bend[order[position]] > 0:
            person = order[position]
            for k in range(features):
                running[current, k] += weight[person] * X[person, k]
    partners = np.empty((len(corner), features))
    for case in range(len(corner)):
        low, high = slot[corner[case, 0]], slot[corner[case, 1]]
        for k in range(features):
            partners[case, k] = weight[case] * (running[high, k] - running[low, k])
    return rooted[:used], partners
