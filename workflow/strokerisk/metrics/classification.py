"""Calling each person a case or not, at a threshold."""

import numpy as np

from strokerisk.arrays import Floats, Outcome


def youden_threshold(y: Outcome, score: Floats) -> float:
    """The cut with the highest weighted sensitivity + specificity. Scores above it are cases."""
    values, position = np.unique(score, return_inverse=True)
    cases, others = (np.bincount(position, y["weight"] * kind) for kind in (y["case"], ~y["case"]))
    best = np.cumsum(others / others.sum() - cases / cases.sum()).round(12).argmax()
    return float(values[best : best + 2].mean())


def accuracy(y: Outcome, score: Floats, threshold: float) -> float:
    return float(np.average((score > threshold) == y["case"], weights=y["weight"]))
