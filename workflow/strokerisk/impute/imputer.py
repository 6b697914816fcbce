"""The shape that the imputers share: standardising, and rounding discrete features."""

from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import validate_data

from strokerisk.arrays import Floats, Mask, in_parts
from strokerisk.estimator import Estimator

MOST_LEVELS = 10


class Imputer(OneToOneFeatureMixin, TransformerMixin, Estimator):
    """Fills NaN cells, and leaves the others as they are. It never looks at the outcome.

    With ``rounding``, a discrete feature (one with at most ``MOST_LEVELS`` distinct training
    values) gets the nearest of those, the lower on a tie. A column that was empty in training gets
    0.
    """

    takes_gaps = True

    def __init__(self, rounding: bool = True) -> None:
        self.rounding = rounding

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        X = validate_data(self, X, dtype=np.float64, order="C", ensure_all_finite="allow-nan")
        self._describe(np.asarray(X))
        self.converged_ = True
        self._learn(np.asarray(X))
        self._warn_unless_converged()
        return self

    def transform(self, X: ArrayLike) -> Floats:
        rows = self._new_rows(X, ensure_all_finite="allow-nan")
        filled = np.empty(rows.shape)
        for part in in_parts(rows.shape, cells=2**22):
            estimates = self._rounded(self._estimate(rows[part]))
            filled[part] = np.where(np.isnan(rows[part]), estimates, rows[part])
        return filled

    def reconstruct(self, X: ArrayLike) -> Floats:
        """What each observed cell would be filled with, were it alone hidden."""
        rows = self._new_rows(X, ensure_all_finite="allow-nan")
        return np.broadcast_to(self._rounded(self._estimate_hidden(rows)), rows.shape)

    def _learn(self, X: Floats) -> None:
        """Fit whatever the column statistics do not cover."""

    def _estimate(self, X: Floats) -> Floats:
        """A value for each gap, in its column's units: a row per person, or one row for all."""
        raise NotImplementedError

    def _estimate_hidden(self, X: Floats) -> Floats:
        """Right for an imputer whose estimate of a cell never depends on that cell."""
        return self._estimate(X)

    def _describe(self, X: Floats) -> None:
        columns = X.T.copy()
        columns.sort(axis=1)  # gaps go last
        counts = np.count_nonzero(~np.isnan(columns), axis=1)
        self.mean_, self.median_, self.scale_ = np.zeros((3, len(columns)))
        self.levels_ = np.full((len(columns), MOST_LEVELS), np.inf)
        for j in np.flatnonzero(counts):
            values = columns[j, : counts[j]]
            levels = values[np.flatnonzero(np.append(True, values[1:] != values[:-1]))]
            self.median_[j] = (values[(len(values) - 1) // 2] + values[len(values) // 2]) / 2
            self.mean_[j] = values.mean() if len(levels) > 1 else levels[0]
            self.scale_[j] = values.std() * (len(levels) > 1)
            if len(levels) <= MOST_LEVELS:
                self.levels_[j, : len(levels)] = levels

    def _standardised(self, X: Floats) -> tuple[Floats, Mask]:
        """Zero in the gaps and in columns that did not vary in training; and where the gaps are."""
        missing = np.isnan(X)
        Z = X - self.mean_
        Z /= np.where(self.scale_ > 0, self.scale_, np.inf)
        Z[missing] = 0
        return Z, missing

    def _in_units(self, Z: Floats) -> Floats:
        return np.asarray(self.mean_ + self.scale_ * Z)

    def _rounded(self, estimates: Floats) -> Floats:
        return self.nearest_levels(estimates) if self.rounding else estimates

    def nearest_levels(self, estimates: Floats) -> Floats:
        """Round the discrete features."""
        rounded = np.where(np.isfinite(self.levels_[:, 0]), self.levels_[:, 0], estimates)
        for below, above in pairwise(self.levels_.T):
            if not (more := np.isfinite(above)).any():
                break
            # A hair above the midpoint, so that a change of units cannot tip a tie upwards.
            bar = np.full(len(more), np.inf)
            bar[more] = below[more] + (above[more] - below[more]) * (0.5 + 1e-9)
            np.copyto(rounded, above, where=estimates > bar)
        return rounded


class SeededImputer(Imputer):
    """An imputer that draws at random while it learns."""

    def __init__(self, seed: int = 0, rounding: bool = True) -> None:
        self.seed = seed
        self.rounding = rounding

    def _masked(self, X: Floats) -> Mask:
        """A tenth of the observed cells, to be hidden while a choice is tested."""
        observed = ~np.isnan(X)
        # The count makes this draw differ from any that has masked X already.
        rng = np.random.default_rng([self.seed, int(np.count_nonzero(observed))])
        return observed & (rng.random(X.shape, np.float32) < 0.1)
