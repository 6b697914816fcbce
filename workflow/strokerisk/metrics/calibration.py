"""From a score to an absolute risk, and how well risks agree with what happened."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from strokerisk.arrays import Floats, Outcome


class Calibration(NamedTuple):
    """Risk is the logistic function of ``intercept`` + ``slope``·score."""

    intercept: float
    slope: float

    def risk(self, score: Floats) -> Floats:
        return expit(self.intercept + self.slope * score)


def calibrate(y: Outcome, score: Floats, rising: bool = True) -> Calibration:
    """The weighted logistic regression of case status on a score.

    With the censoring weights, its risk is the cumulative incidence by the horizon. If ``rising``,
    a score that runs the wrong way gives everyone the overall risk, not a reversed one.
    """
    weight, case = y["weight"] / y["weight"].sum(), y["case"]
    mean = weight @ score
    scale = np.sqrt(weight @ (score - mean) ** 2) or np.inf
    design = np.stack([np.ones(len(y)), (score - mean) / scale])
    overall = logit(weight @ case)
    coef, ridge = np.array([overall, 0.0]), np.array([0, 1e-6])  # finite if the score separates
    for _ in range(100):
        risk = expit(coef @ design)
        hessian = (design * (weight * risk * (1 - risk))) @ design.T + np.diag(ridge + 1e-12)
        step = np.linalg.solve(hessian, design @ (weight * (case - risk)) - ridge * coef)
        coef += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-9:
            break
    if rising and coef[1] < 0:
        return Calibration(float(overall), 0.0)
    return Calibration(float(coef[0] - coef[1] * mean / scale), float(coef[1] / scale))


def log_loss(y: Outcome, log_odds: Floats) -> float:
    return float(np.average(np.logaddexp(0, log_odds) - y["case"] * log_odds, weights=y["weight"]))


def agreement(y: Outcome, risk: Floats) -> dict[str, float]:
    """The weighted Brier score, calibration slope, and observed over expected cases."""
    slope = calibrate(y, logit(risk.clip(1e-12, 1 - 1e-12)), rising=False).slope
    return {
        "brier": float(np.average((y["case"] - risk) ** 2, weights=y["weight"])),
        "calibration_slope": slope if np.ptp(risk) else np.nan,
        "observed_expected": float(y["weight"] @ y["case"] / (y["weight"] @ risk)),
    }
