"""Hot deck imputation: a gap takes the value of a similar person."""

from collections.abc import Callable

import numpy as np

from strokerisk.arrays import Floats, Indices, Mask
from strokerisk.impute.imputer import SeededImputer
from strokerisk.jit import kernel

MOST_DONORS = 2000
"""Keeps the cost in proportion to the number of people, not to its square."""
_ROWS_AT_ONCE = 1024
_NO_ONE = 2**62


class HotDeckImputer(SeededImputer):
    """Fills each gap from the nearest donor who has that feature; with none, from the median.

    Distance is the mean squared difference over the standardised features that both have. The
    donors are the training rows, or a sample of ``MOST_DONORS`` of them. ``seed`` draws the sample
    and breaks ties. **The fitted imputer holds those people's data.**
    """

    def _learn(self, X: Floats) -> None:
        self.donors_ = X[np.random.default_rng(self.seed).permutation(len(X))[:MOST_DONORS]]

    def _estimate(self, X: Floats) -> Floats:
        return self._donate(X, _nearest)

    def _estimate_hidden(self, X: Floats) -> Floats:
        return self._donate(X, _nearest_by_the_other_features)

    def _donate(self, X: Floats, choose: Callable[..., Indices]) -> Floats:
        donors, lacking = self._standardised(self.donors_)
        held = (~lacking).astype(np.float32)
        terms = np.hstack([held, donors**2, -2 * donors])
        by_feature = np.ascontiguousarray(np.where(lacking, np.nan, donors).T)
        values, estimates = np.vstack([self.donors_, self.median_]), []
        for start in range(0, len(X), _ROWS_AT_ONCE):
            Z, missing = self._standardised(X[start : start + _ROWS_AT_ONCE])
            squares = np.hstack([Z**2, ~missing, Z]) @ terms.T
            shared = (~missing).astype(np.float32) @ held.T
            chosen = choose(squares, shared, Z, missing, by_feature)
            estimates.append(np.take_along_axis(values, chosen, axis=0))
        return np.vstack(estimates)


@kernel
def _nearest(squares: Floats, shared: Floats, Z: Floats, missing: Mask, donors: Floats) -> Indices:
    """Each gap's donor, or −1. Work outwards from the nearest until every gap is filled."""
    chosen = np.full(missing.shape, -1)
    for row in range(len(missing)):
        gaps = np.flatnonzero(missing[row])
        left = len(gaps)
        keys = _keys(squares[row], shared[row])
        while left > 0:
            key = _smallest(keys)
            if key == _NO_ONE:
                break
            donor, waiting, left = key % MOST_DONORS, left, 0
            keys[donor] = _NO_ONE
            for j in gaps[:waiting]:
                if np.isnan(donors[j, donor]):
                    gaps[left] = j
                    left += 1
                else:
                    chosen[row, j] = donor
    return chosen


@kernel
def _nearest_by_the_other_features(
    squares: Floats, shared: Floats, Z: Floats, missing: Mask, donors: Floats
) -> Indices:
    """Each observed cell's donor, with that cell's own share of the distance taken out."""
    chosen = np.full(missing.shape, -1)
    for row in range(len(missing)):
        fewer = shared[row] - np.float32(1)
        for j in np.flatnonzero(~missing[row]):
            key = _smallest(_keys(squares[row] - (donors[j] - Z[row, j]) ** 2, fewer))
            chosen[row, j] = key % MOST_DONORS if key < _NO_ONE else -1
    return chosen


@kernel
def _keys(squares: Floats, shared: Floats) -> Indices:
    """Whole numbers that order donors by distance, then by position. Rounding noise is cut off."""
    keys = np.empty(len(squares), np.int64)
    for donor in range(len(keys)):
        usable = shared[donor] > 0 and squares[donor] == squares[donor]
        distance = min(squares[donor] / shared[donor], 1e6) if usable else 0.0
        keys[donor] = np.int64(distance * 1e8 + 0.5) * MOST_DONORS + donor if usable else _NO_ONE
    return keys


@kernel
def _smallest(keys: Indices) -> int:
    smallest = _NO_ONE
    for i in range(len(keys)):
        smallest = min(smallest, keys[i])
    return smallest
