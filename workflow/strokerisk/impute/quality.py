"""How close an imputer comes to values that were hidden from it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from sklearn.base import clone

from strokerisk.arrays import Floats, Indices
from strokerisk.impute.imputer import Imputer

MEASURES = ("rmsd", "mad", "bias", "variance")


class Quality(NamedTuple):
    """An imputer's errors.

    Attributes:
        errors: indexed by rounding (on, off), rows (train, test), measure, fold and feature. NaN
            where a fold cannot measure a feature.
        covered: the features on which the imputer uses its own method.
    """

    errors: Floats
    covered: Indices
    converged: bool

    def by_fold(self, measure: str, rounded: bool = True, train: bool = False) -> Floats:
        return self.errors[int(not rounded), int(not train), MEASURES.index(measure)]


def measure_quality(imputer: Imputer, X: Floats, folds: Indices) -> Quality:
    """Fit without each fold; then hide one feature at a time in that fold, and fill it.

    The next fold, which the fit did see, gives the training figures. Every feature is on its
    min–max scale.
    """
    span, count = np.nanmax(X, axis=0) - np.nanmin(X, axis=0), folds.max() + 1
    errors, converged = np.empty((2, 2, len(MEASURES), count, X.shape[1])), True
    for fold in range(count):
        fitted = clone(imputer).set_params(rounding=False).fit(X[folds != fold])
        converged &= fitted.converged_
        for part, rows in enumerate([X[folds == (fold + 1) % count], X[folds == fold]]):
            unrounded = fitted.reconstruct(rows)
            fills = (each / span for each in (fitted.nearest_levels(unrounded), unrounded))
            errors[:, part, :, fold] = list(_errors(rows / span, fills))
        del fitted  # before the next is made: on wide data it outweighs the matrix
    covered = getattr(imputer, "columns", None)
    return Quality(errors, np.arange(X.shape[1]) if covered is None else covered, converged)


def _errors(truth: Floats, fills: Iterable[Floats]) -> Iterator[Floats]:
    """Each fill's RMSD, mean absolute deviation, bias and proportionate variance, by feature."""
    seen = ~np.isnan(truth)
    share = seen / np.where(seen.any(axis=0), seen.sum(axis=0), np.nan)

    def mean(values: Floats) -> Floats:
        return np.einsum("ij,ij->j", share, values)

    def variance(values: Floats) -> Floats:
        return mean((values - mean(values)) ** 2)

    varies = np.fmax.reduce(truth) > np.fmin.reduce(truth)
    truth = np.where(seen, truth, 0)
    spread = np.where(varies, variance(truth), np.nan)
    for filled in (np.where(seen, each, 0) for each in fills):
        error, kept = filled - truth, variance(filled) / spread
        yield np.array([mean(error**2) ** 0.5, mean(np.abs(error)), mean(error), kept])
