"""The logistic and Cox losses, as functions of a linear score.

Every Hessian is a weighted Gram matrix less a few outer products, and no loss changes when a
constant is added to every score, so one solver serves all.
"""

from typing import NamedTuple, Protocol

import numpy as np
from scipy.special import expit

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.outcome import COMPETING, cases_and_non_cases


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

    def __init__(self, y: Outcome, people: int | None = None) -> None:
        people = people or len(y)
        times, events = np.unique(-y["followup"][y["case"]], return_counts=True)
        # Latest first, so that each risk set is a prefix. Those who left before the first event
        # are in no risk set.
        order = np.argsort(-y["followup"], kind="stable")
        ends = np.searchsorted(-y["followup"][order], times, side="right")
        self.rows, self.sizes = order[: ends[-1]], np.diff(ends, prepend=0)
        self.starts = ends - self.sizes
        self.events = events / people
        self.case = y["case"][self.rows] / people

    def at(self, scores: Floats) -> Point:
        shifted = scores - scores.max()
        hazard = np.exp(np.maximum(shifted, -600))
        at_risk = self._risk_set_sums(hazard)
        expected = hazard * self._exposure(self.events / at_risk)
        value = self.events @ np.log(at_risk) - self.case @ shifted
        return Point(float(value), expected - self.case, expected, hazard, 0.0)

    def means(self, columns: Floats, point: Point) -> Floats:
        scale = np.sqrt(self.events) / self._risk_set_sums(point.risk)
        return np.asarray(self._risk_set_sums(columns * point.risk) * scale)

    def _risk_set_sums(self, values: Floats) -> Floats:
        return np.cumsum(np.add.reduceat(values, self.starts, axis=-1), axis=-1)

    def _exposure(self, increments: Floats) -> Floats:
        """Each person's sum of the baseline hazard's increments, over the risk sets they are in."""
        return np.repeat(np.cumsum(increments[::-1])[::-1], self.sizes)


class FineGrayLoss(CoxLoss):
    """Fine and Gray's loss: someone with a competing event stays in the later risk sets.

    At time t they count G(t)/G(their own time), which is their censoring weight over that of t's
    cases.
    """

    def __init__(self, y: Outcome) -> None:
        super().__init__(y)
        self.rows = np.argsort(-y["followup"], kind="stable")
        y = y[self.rows]
        self.case, self._ends = y["case"] / len(y), self.starts + self.sizes
        self._lingering = y["weight"] * (y["status"] == COMPETING)
        cases = np.flatnonzero(y["case"])
        self._uncensored = 1 / y["weight"][cases[np.searchsorted(cases, self.starts)]]

    def _risk_set_sums(self, values: Floats) -> Floats:
        lingering = np.cumsum(values * self._lingering, axis=-1)
        earlier = lingering[..., -1:] - lingering[..., self._ends - 1]
        return np.cumsum(values, axis=-1)[..., self._ends - 1] + self._uncensored * earlier

    def _exposure(self, increments: Floats) -> Floats:
        sizes = np.append(self.sizes, len(self.rows) - self._ends[-1])
        until = np.append(np.cumsum(increments[::-1])[::-1], 0)
        after = np.append(0, np.cumsum(increments * self._uncensored))
        return np.repeat(until, sizes) + self._lingering * np.repeat(after, sizes)


class StratifiedLoss:
    """The Cox loss with a baseline hazard for each stratum. Strata without a case add nothing."""

    def __init__(self, y: Outcome, strata: Indices) -> None:
        members = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata[y["case"]])]
        self._losses = [CoxLoss(y[rows], len(y)) for rows in members]
        used = [rows[loss.rows] for rows, loss in zip(members, self._losses, strict=True)]
        self.rows, self._cuts = (
            np.concatenate(used),
            np.cumsum([len(rows) for rows in used[:-1]], dtype=int),
        )

    def at(self, scores: Floats) -> Point:
        parts = zip(self._losses, np.split(scores, self._cuts), strict=True)
        values, slopes, bends, risks, _ = zip(*(loss.at(part) for loss, part in parts), strict=True)
        return Point(sum(values), np.hstack(slopes), np.hstack(bends), np.hstack(risks), 0.0)

    def means(self, columns: Floats, point: Point) -> Floats:
        parts = (
            self._losses,
            np.split(columns, self._cuts, axis=1),
            np.split(point.risk, self._cuts),
        )
        return np.hstack(
            [
                loss.means(own, point._replace(risk=risk))
                for loss, own, risk in zip(*parts, strict=True)
            ]
        )
