"""The logistic and Cox losses, as functions of a linear score.

Every Hessian is a weighted Gram matrix less some outer products, so one solver serves all.
"""

from typing import NamedTuple, Protocol

import numpy as np

from strokerisk.arrays import Floats, Indices, Mask, Outcome
from strokerisk.jit import kernel
from strokerisk.outcome import COMPETING, cases_and_non_cases


class Point(NamedTuple):
    """A loss at given scores."""

    value: float
    slope: Floats  # by each person's score
    bend: Floats  # each person's weight in the Gram matrix
    hazard: Floats = np.empty(0)  # each person's, where the loss has risk sets


class Loss(Protocol):
    offset: float
    """Added to every score, so that zeros are the best scores without any feature."""

    def at(self, scores: Floats) -> Point: ...

    def means(self, columns: Floats, chosen: Indices, point: Point) -> Floats:
        """M, such that the Hessian by the ``chosen`` columns is their Gram matrix less MMᵀ."""


def _spread_over(rows: Mask | None, values: Floats, elsewhere: float = 0) -> Floats:
    """Give the values of some ``rows`` their places among everyone."""
    if rows is None:
        return values
    spread = np.full(len(rows), elsewhere, values.dtype)
    spread[rows] = values
    return spread


class LogisticLoss:
    """The weighted mean of log(1 + exp(f)) − case·f.

    Here and in the other losses, ``y`` may be the outcome of some ``rows`` alone. The scores are
    still everyone's, and the rest do not count.
    """

    def __init__(self, y: Outcome, rows: Mask | None = None) -> None:
        cases, non_cases = (y["weight"][each].sum() for each in cases_and_non_cases(y))
        self.offset = float(np.log(cases / non_cases))
        self._weight = _spread_over(rows, y["weight"] / (cases + non_cases))
        self._case_weight = self._weight * _spread_over(rows, y["case"])

    def at(self, scores: Floats) -> Point:
        odds, linear = _log_odds(scores, self.offset, self._weight, self._case_weight)
        slope, bend = _logistic_derivatives(np.exp(odds, out=odds), self._weight, self._case_weight)
        return Point(self._weight @ np.log(1 + odds) + linear, slope, bend)

    def means(self, columns: Floats, chosen: Indices, point: Point) -> Floats:
        return np.empty((len(chosen), 0), np.float32)


@kernel
def _log_odds(scores: Floats, offset: float, weight: Floats, cases: Floats) -> tuple[Floats, float]:
    """Within what exp can take; and the part of the loss that is linear in them, or past that."""
    f = scores + offset
    held = np.minimum(f, 600)
    return held, np.dot(weight, f - held) - np.dot(cases, f)


@kernel
def _logistic_derivatives(odds: Floats, weight: Floats, cases: Floats) -> tuple[Floats, Floats]:
    slope, bend = np.empty(len(odds)), np.empty(len(odds))
    for i in range(len(odds)):
        spared = 1 / (1 + odds[i])
        expected = weight[i] * odds[i] * spared
        slope[i], bend[i] = expected - cases[i], expected * spared
    return slope, bend


class _RiskSets(NamedTuple):
    """A set for each time of an event, latest first within each stratum.

    Each stratum ends in a set without an event, for those who left before its first.

    Attributes:
        entry: each person's first set. They are in the rest of their stratum's as well.
        events: in each set, per person of the cohort.
        lingering, uncensored: in the sets before their entry, someone counts by the product of
            theirs and the set's. Both are empty unless people linger.
    """

    entry: Indices
    events: Floats
    lingering: Floats
    uncensored: Floats


class CoxLoss:
    """The negative partial log-likelihood per person, with Breslow's ties.

    Each of the ``strata`` has a baseline hazard of its own.
    """

    offset = 0.0

    def __init__(self, y: Outcome, rows: Mask | None = None, strata: Indices | None = None) -> None:
        strata = np.zeros(len(y), np.int64) if strata is None else strata
        entry, events = np.empty(len(y), np.uint32), np.empty(0)
        for members in (strata == stratum for stratum in range(strata.max() + 1)):
            times, counts = np.unique(-y["followup"][members & y["case"]], return_counts=True)
            entry[members] = len(events) + np.searchsorted(times, -y["followup"][members])
            events = np.concatenate([events, counts / len(y), [0]])
        entry = _spread_over(rows, entry, len(events) - 1)
        self._sets = _RiskSets(entry, events, np.empty(0), np.empty(0))
        self._case = _spread_over(rows, y["case"] / len(y))

    def at(self, scores: Floats) -> Point:
        hazard, at_events = _log_hazards(scores, self._case, self._sets)
        value, expected = _expected_events(np.exp(hazard, out=hazard), self._sets)
        return Point(value - at_events, expected - self._case, expected, hazard)

    def means(self, columns: Floats, chosen: Indices, point: Point) -> Floats:
        return _risk_set_means(columns, chosen, point.hazard, self._sets)


class FineGrayLoss(CoxLoss):
    """Fine and Gray's loss: someone with a competing event stays in the later risk sets.

    At time t they count G(t)/G(their own time), which is their censoring weight over that of t's
    cases.
    """

    def __init__(self, y: Outcome, rows: Mask | None = None) -> None:
        super().__init__(y, rows)
        uncensored = np.zeros(len(self._sets.events))
        uncensored[self._sets.entry[self._case > 0]] = 1 / y["weight"][y["case"]]
        lingering = _spread_over(rows, y["weight"] * (y["status"] == COMPETING))
        self._sets = self._sets._replace(lingering=lingering, uncensored=uncensored)


@kernel
def _log_hazards(scores: Floats, case: Floats, sets: _RiskSets) -> tuple[Floats, float]:
    """The scores less the highest case's, within what exp can take; and their sum over cases."""
    cases = np.flatnonzero(case)
    shifted = scores - scores[cases].max()
    return np.minimum(np.maximum(shifted, -300), 300), (case[cases] * shifted[cases]).sum()


@kernel
def _risk_set_sums(values: Floats, hazard: Floats, sets: _RiskSets) -> Floats:
    sums, lingering = np.zeros(len(sets.events)), np.zeros(len(sets.uncensored))
    for i in range(len(hazard)):
        sums[sets.entry[i]] += values[i] * hazard[i]
    for i in range(len(sets.lingering)):
        if sets.lingering[i]:
            lingering[sets.entry[i]] += values[i] * hazard[i] * sets.lingering[i]
    for t in range(1, len(sums)):
        sums[t] += sums[t - 1] if sets.events[t - 1] else 0
    for t in range(len(lingering) - 2, -1, -1):
        sums[t] += sets.uncensored[t] * lingering[t + 1]
        lingering[t] += lingering[t + 1]
    return sums


@kernel
def _expected_events(hazard: Floats, sets: _RiskSets) -> tuple[float, Floats]:
    """Σ events·log(risk set's hazard); and each person's hazard times their baseline exposure."""
    at_risk = _risk_set_sums(np.ones(len(hazard), np.float32), hazard, sets)
    total, until, after = 0.0, np.zeros(len(at_risk)), np.zeros(len(at_risk))
    for t in range(len(at_risk) - 1, -1, -1):
        if sets.events[t]:
            total += sets.events[t] * np.log(at_risk[t])
            until[t] = until[t + 1] + sets.events[t] / at_risk[t]
    for t in range(len(sets.uncensored) - 1):
        after[t + 1] = after[t] + sets.uncensored[t] * sets.events[t] / at_risk[t]
    expected = np.empty(len(hazard))
    for i in range(len(hazard)):
        expected[i] = hazard[i] * until[sets.entry[i]]
    for i in range(len(sets.lingering)):
        expected[i] += hazard[i] * sets.lingering[i] * after[sets.entry[i]]
    return total, expected


@kernel
def _risk_set_means(columns: Floats, chosen: Indices, hazard: Floats, sets: _RiskSets) -> Floats:
    at_risk = _risk_set_sums(np.ones(len(hazard), np.float32), hazard, sets)
    scale = np.where(sets.events > 0, np.sqrt(sets.events) / at_risk, 0)
    means = np.empty((len(chosen), len(scale)), np.float32)
    for k, row in enumerate(chosen):
        means[k] = _risk_set_sums(columns[row], hazard, sets) * scale
    return means
