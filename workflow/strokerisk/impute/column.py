"""Imputation by one value per column."""

from strokerisk.arrays import Floats
from strokerisk.impute.imputer import Imputer


class MeanImputer(Imputer):
    """Fills each gap with its training column's mean."""

    def _estimate(self, X: Floats) -> Floats:
        return self.mean_[None]


class MedianImputer(Imputer):
    """Fills each gap with its training column's median."""

    def _estimate(self, X: Floats) -> Floats:
        return self.median_[None]
