"""Intervals for an average over splits whose training rows overlap."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit


class Estimate(NamedTuple):
    mean: float
    lower: float
    upper: float


def average(
    values: ArrayLike, test_to_train: float, limits: tuple[float, float] = (-np.inf, np.inf)
) -> Estimate:
    """The mean over J splits, with Nadeau and Bengio's 95% interval, cut to ``limits``.

    Its variance is (1/J + n_test/n_train)·s², with Student's t on J − 1 degrees of freedom.
    One split gives no interval.
    """
    figures = np.asarray(values, dtype=float)
    mean, splits = float(figures.mean()), len(figures)
    if splits < 2:
        return Estimate(mean, np.nan, np.nan)
    reach = stdtrit(splits - 1, 0.975) * np.sqrt((1 / splits + test_to_train) * figures.var(ddof=1))
    return Estimate(mean, *np.clip([mean - reach, mean + reach], *limits))
