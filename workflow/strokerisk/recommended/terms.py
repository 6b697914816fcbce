"""The terms that the stacked models draw on, and how a new row is turned into them."""

from typing import NamedTuple

import numpy as np

from strokerisk.arrays import Floats, Indices

_KNOTS = (0.05, 0.35, 0.65, 0.95)
_BEND = 0.5
"""The spread of a spline's curved terms beside its straight one, so that they are
penalised more.
"""


class Terms(NamedTuple):
    """Four blocks: the features as they are, tamed, whether they are missing, and their splines.

    Taming clips a continuous feature's tails, and takes the logarithm of a skewed one. Nothing here
    depends on the outcome.

    Attributes:
        origin: of each feature's logarithm; NaN where none is taken.
        flagged: the features with a term for being missing, one for each pattern of gaps.
        curved: the features with a natural cubic spline.
        straight: how much of the straight term is taken out of each of their two curved ones.
        mean, scale: standardise all the terms.
    """

    median: Floats
    low: Floats
    high: Floats
    origin: Floats
    flagged: Indices
    curved: Indices
    knots: Floats
    straight: Floats
    mean: Floats
    scale: Floats

    @property
    def feature_of(self) -> Indices:
        """The feature that each term comes from."""
        every = np.arange(len(self.median))
        return np.concatenate([every, every, self.flagged, self.curved, self.curved])

    def blocks(self) -> dict[str, slice]:
        features = len(self.median)
        linear = 2 * features + len(self.flagged)
        return {
            "plain": slice(features),
            "tamed": slice(features, 2 * features),
            "linear": slice(features, linear),
            "spline": slice(features, None),
        }

    def tamed(self, X: Floats) -> Floats:
        """Gaps stay gaps."""
        clipped, logged = X.clip(self.low, self.high), ~np.isnan(self.origin)
        clipped[:, logged] = np.log(clipped[:, logged] - self.origin[logged])
        return clipped

    def apply(self, X: Floats) -> Floats:
        missing = np.isnan(X)
        filled = np.where(missing, self.median, X)
        tamed = self.tamed(filled)
        x = tamed[:, self.curved]
        curves = _curves(x, self.knots) - self.straight[:, None] * x
        terms = np.hstack([filled, tamed, missing[:, self.flagged], *curves])
        terms -= self.mean
        terms /= self.scale
        return terms


def learn_terms(X: Floats) -> Terms:
    """Limits and knots are quantiles well inside the data, so none is someone's extreme value."""
    people, features = X.shape
    tail = min(max(0.005, 10 / people), 0.05)
    median, low, high, origin = (
        np.zeros(features),
        *np.full((3, features), [[-np.inf], [np.inf], [np.nan]]),
    )
    continuous = np.zeros(features, bool)
    for j, column in enumerate(np.sort(X.T, axis=1)):
        if not len(values := column[~np.isnan(column)]):
            continue
        lowest, median[j], highest = np.quantile(values, [tail, 0.5, 1 - tail])
        if np.count_nonzero(np.diff(values)) >= 10 and lowest < highest:
            low[j], high[j], continuous[j] = lowest, highest, True
            below, above = median[j] - lowest, highest - median[j]
            if above > 2 * below:  # the origin that makes the two tails equally long, within reason
                origin[j] = lowest - max(below**2 / (above - below), above / 100)

    missing = np.isnan(X)
    flagged = _distinct_gaps(missing)
    none, nothing = np.empty(0, np.int64), np.empty((2, 0))
    terms = Terms(
        median, low, high, origin, flagged, none, np.empty((4, 0)), nothing, np.zeros(1), np.ones(1)
    )
    tamed = terms.tamed(np.where(missing, median, X))
    knots = (
        np.array(
            [np.quantile(tamed[~missing[:, j], j], _KNOTS) for j in np.flatnonzero(continuous)]
        )
        .reshape(-1, 4)
        .T
    )
    spaced = (np.diff(knots, axis=0) > 0).all(axis=0)
    curved, knots = np.flatnonzero(continuous)[spaced], knots[:, spaced]
    x = tamed[:, curved]
    straight = (_curves(x, knots) * (x - x.mean(axis=0))).mean(axis=1) / x.var(axis=0)
    terms = terms._replace(curved=curved, knots=knots, straight=straight)
    values = terms.apply(X)
    scale = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1)
    scale[len(scale) - 2 * len(curved) :] /= _BEND
    return terms._replace(mean=values.mean(axis=0), scale=scale)


def _curves(x: Floats, knots: Floats) -> Floats:
    """The two non-linear terms of a natural cubic spline with four knots."""
    beyond = np.maximum(x - knots[:, None], 0)
    cubes = beyond * beyond * beyond
    differences = (cubes[:3] - cubes[3]) / (knots[3] - knots[:3])[:, None]
    return differences[:2] - differences[2]


def _distinct_gaps(missing: Floats) -> Indices:
    """Features with a fair number of gaps, less any whose gaps are mostly those of an
    earlier one.
    """
    counts = missing.sum(axis=0)
    gappy = np.flatnonzero((counts >= max(20, 0.02 * len(missing))) & (counts <= len(missing) - 20))
    gaps = missing[:, gappy].astype(np.float32)
    both, kept = gaps.T @ gaps, np.ones(len(gappy), bool)
    alike = both > 0.7 * (counts[gappy] + counts[gappy, None] - both)
    for position in range(len(gappy)):
        kept[position + 1 :] &= ~(kept[position] & alike[position, position + 1 :])
    return gappy[kept]
