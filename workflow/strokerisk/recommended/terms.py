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
        return _tamed(X, self.low, self.high, self.origin)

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
    shapes = [_learn_shape(np.ascontiguousarray(column), tail) for column in X.T]
    curved = np.flatnonzero([shape.knots is not None for shape in shapes])
    terms = Terms(
        median=np.array([shape.median for shape in shapes]),
        low=np.array([shape.low for shape in shapes]),
        high=np.array([shape.high for shape in shapes]),
        origin=np.array([shape.origin for shape in shapes]),
        flagged=_distinct_gaps(np.isnan(X)),
        curved=curved,
        knots=np.array([shapes[j].knots for j in curved]).reshape(-1, len(_KNOTS)).T.copy(),
        straight=np.array([shapes[j].straight for j in curved]).reshape(-1, 2).T.copy(),
        mean=np.zeros(1),
        scale=np.ones(1),
    )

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


class _Shape(NamedTuple):
    """One feature's part of ``Terms``. Without knots it has no spline."""

    median: float = 0.0
    low: float = -np.inf
    high: float = np.inf
    origin: float = np.nan
    knots: Floats | None = None
    straight: Floats | None = None


def _learn_shape(column: Floats, tail: float) -> _Shape:
    if not len(values := np.sort(column[~np.isnan(column)])):
        return _Shape()
    low, median, high = np.quantile(values, [tail, 0.5, 1 - tail])
    if np.count_nonzero(np.diff(values)) < 10 or low == high:
        return _Shape(median)
    below, above, origin = median - low, high - median, np.nan
    if above > 2 * below:  # the origin that makes the two tails equally long, within reason
        origin = low - max(below**2 / (above - below), above / 100)
    filled = np.append(values, np.full(len(column) - len(values), median))
    x = _tamed(filled[:, None], low, high, np.array([origin]))[:, 0]
    knots = np.quantile(x[: len(values)], _KNOTS)
    if not (np.diff(knots) > 0).all():
        return _Shape(median, low, high, origin)
    curves = _curves(x[:, None], knots[:, None])[..., 0]
    return _Shape(median, low, high, origin, knots, curves @ (x - x.mean()) / len(x) / x.var())


def _tamed(X: Floats, low: Floats, high: Floats, origin: Floats) -> Floats:
    clipped, logged = X.clip(low, high), ~np.isnan(origin)
    clipped[:, logged] = np.log(clipped[:, logged] - origin[logged])
    return clipped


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
