"""The SVM's pairwise hinge together with MCR's regression on the time of the event."""

import numpy as np

from strokerisk.arrays import Floats
from strokerisk.solvers.svm import Pairs, RankingProblem


class RankedRegressionProblem(RankingProblem):
    """``RankingProblem``, plus ``regression`` times the cases' weighted mean of huber(f + b − z).

    The intercept b is solved exactly at every step, so the same Newton method and the same duality
    gap serve. The first ``len(z)`` rows of ``X`` are the cases.
    """

    def __init__(self, X: Floats, weight: Floats, z: Floats) -> None:
        super().__init__(X, weight, len(z))
        self.z, self.regression, self.intercept = z, 1.0, 0.0

    def pairs(self, scores: Floats, width: float) -> Pairs:
        pairs, cases = super().pairs(scores, width), self.cases
        cost, error = self.regression * self.weight[:cases], scores[:cases] - self.z
        self.intercept = _huber_centre(-error, self.weight[:cases])
        error += self.intercept
        slope = np.clip(2 * error, -2, 2)
        pairs.slope[:cases] += cost * slope
        self._bend = 2 * cost * (np.abs(error) < 1)
        return pairs._replace(
            hinge=pairs.hinge + cost @ (slope * (error - slope / 4)),
            mass=pairs.mass - cost @ (slope * (self.z + slope / 4)),
        )

    def curvature(self, pairs: Pairs) -> Floats:
        """At the latest ``pairs``."""
        X, bend = self.X[: self.cases], self._bend
        centred = X - bend @ X / (bend.sum() or 1)
        return super().curvature(pairs) + (centred.T * bend) @ centred


def _huber_centre(values: Floats, weight: Floats) -> float:
    """The b that minimises Σ weight·huber(b − value). The slope is linear between the knots."""
    knots = np.concatenate([values - 1, values + 1])
    order = np.argsort(knots)
    bend = np.cumsum(np.concatenate([weight, -weight])[order])[:-1]
    slopes = np.append(0, np.cumsum(np.maximum(bend, 0) * np.diff(knots[order])))
    return float(np.interp(weight.sum(), slopes, knots[order]))
