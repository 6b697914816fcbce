"""The terms that the stacked models draw on, and how a new row is turned into them."""

from typing import NamedTuple

import numpy as np

from strokerisk.arrays import Floats, Indices, Mask, in_parts, packed

_KNOTS = (0.05, 0.35, 0.65, 0.95)
_BEND = 0.5
"""The spread of a spline's curved terms beside its straight one, which penalises them more."""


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
    tail = min(max(0.005, 10 / len(X)), 0.05)
    shapes = np.array([_learn_shape(np.ascontiguousarray(column), tail) for column in X.T]).T
    curved = np.flatnonzero(~np.isnan(shapes[4]))
    knots, straight = np.split(shapes[4:, curved], [len(_KNOTS)])
    (median, low, high, origin), flagged = shapes[:4], _distinct_gaps(np.isnan(X))
    unscaled = np.zeros(1), np.ones(1)
    terms = Terms(median, low, high, origin, flagged, curved, knots, straight, *unscaled)

    # About the first row, so that an offset costs no digits and a constant's variance is zero.
    first = terms.apply(X[:1])[0]
    shift, square = np.zeros((2, len(first)))
    for rows in in_parts(X.shape):
        values = terms._replace(mean=first).apply(X[rows])
        shift += values.sum(axis=0) / len(X)
        square += np.einsum("ij,ij->j", values, values) / len(X)
    scale = np.where(square > 0, np.sqrt(square - shift**2), 1)
    scale[len(scale) - 2 * len(curved) :] /= _BEND
    return terms._replace(mean=first + shift, scale=scale)


def _learn_shape(column: Floats, tail: float) -> Floats:
    """One feature's median, low, high and origin; then its knots and ``straight``, or NaN."""
    shape = np.array([0, -np.inf, np.inf] + [np.nan] * (3 + len(_KNOTS)))
    if not len(values := np.sort(column[~np.isnan(column)])):
        return shape
    low, median, high = np.quantile(values, [tail, 0.5, 1 - tail])
    shape[0] = median
    if np.count_nonzero(np.diff(values)) < 10 or low == high:
        return shape
    shape[1:3], below, above = (low, high), median - low, high - median
    x = np.append(values, np.full(len(column) - len(values), median)).clip(low, high)
    if above > 2 * below:  # the origin that makes the two tails equally long, within reason
        shape[3] = low - max(below**2 / (above - below), above / 100)
        x = np.log(x - shape[3])
    knots = np.quantile(x[: len(values)], _KNOTS)
    if (np.diff(knots) > 0).all():
        curves = _curves(x[:, None], knots[:, None])[..., 0]
        shape[4:] = *knots, *(curves @ (x - x.mean()) / len(x) / x.var())
    return shape


def _curves(x: Floats, knots: Floats) -> Floats:
    """The two non-linear terms of a natural cubic spline with four knots."""
    beyond = np.maximum(x - knots[:, None], 0)
    cubes = beyond * beyond * beyond
    differences = (cubes[:3] - cubes[3]) / (knots[3] - knots[:3])[:, None]
    return differences[:2] - differences[2]


def _distinct_gaps(missing: Mask) -> Indices:
    """Features with a fair number of gaps, less any whose gaps are mostly an earlier one's."""
    counts, people, kept = missing.sum(axis=0), len(missing), []
    waiting = np.flatnonzero((counts >= max(20, 0.02 * people)) & (counts <= people - 20))
    gaps = packed(missing.T[waiting])
    while len(waiting):
        kept.append(waiting[0])
        both = np.bitwise_count(gaps & gaps[0]).sum(axis=1)
        unlike = both <= 0.7 * (counts[waiting] + counts[waiting[0]] - both)
        waiting, gaps = waiting[unlike], gaps[unlike]
    return np.array(kept, np.int64)
