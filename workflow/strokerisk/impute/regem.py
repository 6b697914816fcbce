"""Imputation by regularised expectation maximisation (Schneider 2001)."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from strokerisk.arrays import Floats, Indices, Mask
from strokerisk.impute.imputer import Imputer
from strokerisk.registry import Context
from strokerisk.solvers.regem import Normal, conditional_means, fit_normal, hidden_means


class RegularisedEMImputer(Imputer):
    """Fills each gap in ``columns`` (by default all) with its mean given the rest of them.

    The other columns get their median.
    """

    def __init__(self, columns: Indices | None = None, rounding: bool = True) -> None:
        self.columns = columns
        self.rounding = rounding

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        return cls(np.sort(context.needed.ranking_[: context.settings["prefilter"]]), **options)

    def _learn(self, X: Floats) -> None:
        varying = np.flatnonzero(self.scale_)
        self.covered_ = varying if self.columns is None else np.intersect1d(self.columns, varying)
        if len(self.covered_):
            self.normal_, self.converged_ = fit_normal(*self._covered(X))

    def _estimate(self, X: Floats) -> Floats:
        return self._apply(conditional_means, X)

    def _estimate_hidden(self, X: Floats) -> Floats:
        return self._apply(hidden_means, X)

    def _apply(self, means: Callable[[Normal, Floats, Mask], Floats], X: Floats) -> Floats:
        estimates, covered = np.tile(self.median_, (len(X), 1)), self.covered_
        if len(covered):
            Z = means(self.normal_, *self._covered(X))
            estimates[:, covered] = self.mean_[covered] + self.scale_[covered] * Z
        return estimates

    def _covered(self, X: Floats) -> tuple[Floats, Mask]:
        Z, missing = self._standardised(X)
        return Z.take(self.covered_, axis=1), missing.take(self.covered_, axis=1)
