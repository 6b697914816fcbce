"""How close an imputer comes to values that were hidden from it."""

from typing import NamedTuple

import numpy as np
from sklearn.base import clone

from strokerisk.arrays import Floats, Indices
from strokerisk.impute.imputer import Imputer

MEASURES = ("rmsd", "mad", "bias", "variance")


class Quality(NamedTuple):
    """
    Attributes:
        errors: indexed by fold, measure and feature; NaN where a fold cannot measure a feature.
        covered: the features on which the imputer uses its own method.
    """

    errors: Floats
    covered: Indices
    converged: bool


def measure_quality(imputer: Imputer, X: Floats, folds: Indices) -> Quality:
    """Fit without each fold; then hide one feature at a time in that fold, and fill it.

    Every feature is on its min–max scale.
    """
    span = np.nanmax(X, axis=0) - np.nanmin(X, axis=0)
    results, converged = [], True
    for fold in range(folds.max() + 1):
        fitted, held_out = clone(imputer).fit(X[folds != fold]), X[folds == fold]
        results.append(_errors(held_out / span, fitted.reconstruct(held_out) / span))
        converged &= fitted.converged_
    covered = getattr(imputer, "columns", None)
    return Quality(
        np.array(results), np.arange(X.shape[1]) if covered is None else covered, converged
    )


def _errors(truth: Floats, filled: Floats) -> Floats:
    """RMSD, mean absolute deviation, bias and proportionate variance, by feature."""
    hidden = np.isnan(truth)
    true, guess = np.ma.array(truth, mask=hidden), np.ma.array(filled, mask=hidden)
    error, spread = guess - true, np.ma.masked_less(true.var(axis=0), 1e-20)
    measures = [
        (error**2).mean(axis=0) ** 0.5,
        abs(error).mean(axis=0),
        error.mean(axis=0),
        guess.var(axis=0) / spread,
    ]
    return np.asarray(np.ma.stack(measures).filled(np.nan))
