"""Figures and curves of risks against outcomes, all with censoring weights."""

from collections.abc import Callable

import numpy as np

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.metrics.calibration import agreement
from strokerisk.metrics.discrimination import auc

RESAMPLES = 200
FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)
Measure = Callable[[Outcome], Floats]
"""Depends on the outcome through its weights alone, so that a resample need only change those."""


def overall(y: Outcome, risk: Floats) -> dict[str, float]:
    return {"auc": auc(y, risk), **agreement(y, risk)}


def at_threshold(y: Outcome, risk: Floats, threshold: float) -> dict[str, float]:
    """Someone is flagged at or above the threshold. A share of no one is NaN."""
    flagged, case = risk >= threshold, y["case"]

    def share(part: Floats, whole: Floats) -> float:
        total = y["weight"][whole].sum()
        return y["weight"][part & whole].sum() / total if total else np.nan

    return {
        "flagged": share(flagged, case | ~case),
        "sensitivity": share(flagged, case),
        "specificity": share(~flagged, ~case),
        "ppv": share(case, flagged),
        "npv": share(~case, ~flagged),
    }


def roc_curve(risk: Floats) -> Measure:
    """Sensitivity at each of ``FALSE_POSITIVE_RATES``."""
    rank = np.unique(-risk, return_inverse=True)[1]

    def curve(y: Outcome) -> Floats:
        hits, alarms = (np.append(0, np.cumsum(each)) for each in _totals(y, rank))
        return np.interp(FALSE_POSITIVE_RATES, alarms / alarms[-1], hits / hits[-1])

    return curve


def net_benefit(risk: Floats, thresholds: Floats) -> Measure:
    """Per person: the cases flagged, less the non-cases flagged times the threshold's odds."""
    passed = np.searchsorted(thresholds, risk, side="right")

    def curve(y: Outcome) -> Floats:
        hits, alarms = (
            np.cumsum(each[::-1])[::-1][1:] for each in _totals(y, passed, len(thresholds) + 1)
        )
        return (hits - alarms * thresholds / (1 - thresholds)) / y["weight"].sum()

    return curve


def calibration_curve(y: Outcome, risk: Floats, groups: int) -> tuple[Floats, Measure]:
    """The mean risk in equal groups of rising risk, and the incidence observed in them."""
    cuts = np.quantile(risk, np.linspace(0, 1, groups + 1)[1:-1])
    group = np.unique(np.searchsorted(cuts, risk), return_inverse=True)[1]

    def observed(y: Outcome) -> Floats:
        cases, others = _totals(y, group)
        return np.divide(
            cases, cases + others, out=np.full(len(cases), np.nan), where=cases + others > 0
        )

    return np.bincount(group, risk) / np.bincount(group), observed


def bootstrap(measure: Measure, y: Outcome, person: Indices, seed: int) -> Floats:
    """Rows of estimates, lower and upper 95% limits. People are resampled with all their rows."""
    rng, people, resampled, draws = np.random.default_rng(seed), person.max() + 1, y.copy(), []
    for _ in range(RESAMPLES):
        resampled["weight"] = (
            y["weight"] * np.bincount(rng.integers(people, size=people), minlength=people)[person]
        )
        if has_both(resampled):
            draws.append(measure(resampled))
    limits = np.ma.masked_invalid(draws)
    bounds = [
        np.quantile(column.compressed(), [0.025, 0.975]) if column.count() else [np.nan] * 2
        for column in limits.T
    ]
    return np.vstack([measure(y), np.array(bounds).T])


def has_both(y: Outcome) -> bool:
    return bool(y["weight"] @ y["case"] and y["weight"] @ ~y["case"])


def _totals(y: Outcome, group: Indices, groups: int = 0) -> list[Floats]:
    """The weight of the cases in each group, and that of the non-cases."""
    return [np.bincount(group, y["weight"] * kind, groups) for kind in (y["case"], ~y["case"])]
