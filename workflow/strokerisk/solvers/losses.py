"""The logistic and Cox losses, as functions of a linear score.

Both Hessians are a weighted Gram matrix less a few outer products, and neither loss changes when a
constant is added to every score, so one solver serves both.
"""

from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import expit

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.outcome import cases_and_non_cases


class Point(NamedTuple):
    """A loss at given scores."""

    value: float
    slope: Floats  # by each person's score
    bend: Floats  # each person's weight in the Gram matrix
    risk: Floats  # each person's odds or hazard, up to a constant
    intercept: float


class Loss(Protocol):
    rows: Indices
    """The people that it uses, in the order in which it wants them."""

    def at(self, scores: Floats) -> Point: ...

    def means(self, columns: Floats, point: Point) -> Floats:
        """M, such that the Hessian is columns·diag(bend)·columnsᵀ − MMᵀ."""


class LogisticLoss:
    """The weighted mean of log(1 + exp(f)) − case·f, at the best intercept for the scores."""

    def __init__(self, y: Outcome) -> None:
        self.rows = np.concatenate(cases_and_non_cases(y))
        self.weight = y["weight"][self.rows] / y["weight"].sum()
        self.case_weight = self.weight * y["case"][self.rows]
        self._intercept = 0.0

    def at(self, scores: Floats) -> Point:
        for _ in range(200):
            chance = expit(scores + self._intercept)
            slope = self.weight * chance - self.case_weight
            bend = self.weight * chance * (1 - chance)
            excess = slope.sum()
            if abs(excess) < 1e-11:
                break
            self._intercept -= excess / max(bend.sum(), abs(excess))
        f = scores + self._intercept
        softplus = np.maximum(f, 0) + np.log1p(np.exp(-np.abs(f)))
        value = self.weight @ softplus - self.case_weight @ f
        return Point(float(value), slope, bend, chance, self._intercept)

    def means(self, columns: Floats, point: Point) -> Floats:
        weights = (point.bend / np.sqrt(point.bend.sum())).astype(columns.dtype)
        return np.asarray(columns @ weights[:, None])


class CoxLoss:
    """The negative partial log-likelihood per person, with Breslow's ties."""

    def __init__(self, y: Outcome) -> None:
        times, events = np.unique(-y["followup"][y["case"]], return_counts=True)
        # Latest first, so that each risk set is a prefix. Those who left before the first event
        # are in no risk set.
        order = np.argsort(-y["followup"], kind="stable")
        ends = np.searchsorted(-y["followup"][order], times, side="right")
        self.rows, self.sizes = order[: ends[-1]], np.diff(ends, prepend=0)
        self.starts = ends - self.sizes
        self.events = events / len(y)
        self.case = y["case"][self.rows] / len(y)

    def at(self, scores: Floats) -> Point:
        shifted = scores - scores.max()
        hazard = np.exp(np.maximum(shifted, -600))
        at_risk = self._risk_set_sums(hazard)
        baseline = np.cumsum((self.events / at_risk)[::-1])[::-1]
        expected = hazard * np.repeat(baseline, self.sizes)
        value = self.events @ np.log(at_risk) - self.case @ shifted
        return Point(float(value), expected - self.case, expected, hazard, 0.0)

    def means(self, columns: Floats, point: Point) -> Floats:
        scale = np.sqrt(self.events) / self._risk_set_sums(point.risk)
        return np.asarray(self._risk_set_sums(columns * point.risk) * scale)

    def _risk_set_sums(self, values: Floats) -> Floats:
        return np.cumsum(np.add.reduceat(values, self.starts, axis=-1), axis=-1)
