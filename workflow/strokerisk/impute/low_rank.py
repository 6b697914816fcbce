"""Imputation from a low-rank fit."""

from collections.abc import Callable

import numpy as np

from strokerisk.arrays import Floats, Mask
from strokerisk.impute.imputer import SeededImputer
from strokerisk.solvers.low_rank import Factors, iterated_svd, project, threshold_singular_values


class _LowRankImputer(SeededImputer):
    """Keeps only ``factors_``. A row is filled by regressing its observed cells on them."""

    _solver: Callable[[Floats, Mask, Mask, int], tuple[Factors, bool]]

    def _learn(self, X: Floats) -> None:
        Z, missing = self._standardised(X)
        Z = Z.astype(np.float32)
        self.factors_, self.converged_ = self._solver(Z, missing, self._masked(X), self.seed)

    def _estimate(self, X: Floats) -> Floats:
        return self._in_units(project(self.factors_, *self._standardised(X)))

    def _estimate_hidden(self, X: Floats) -> Floats:
        return self._in_units(project(self.factors_, *self._standardised(X), hide_each=True))


class SVDImputer(_LowRankImputer):
    """Fills gaps from an iterated SVD, whose rank is chosen on masked training cells."""

    _solver = staticmethod(iterated_svd)


class SVTImputer(_LowRankImputer):
    """Fills gaps by singular value thresholding (Cai, Candès and Shen 2010)."""

    _solver = staticmethod(threshold_singular_values)
