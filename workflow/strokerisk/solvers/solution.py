"""What a solver returns."""

from typing import Any, NamedTuple

import numpy as np

from strokerisk.arrays import Floats


class Solution(NamedTuple):
    """A linear score, and the evidence that it is the optimum.

    Attributes:
        certificate: the quantity that the solver's stopping rule bounds.
        degenerate: the score is of no use, as when MCR collapses to a constant.
    """

    coef: Floats
    intercept: float
    objective: float
    certificate: float
    converged: bool
    degenerate: bool = False

    def scores(self, X: Floats) -> Floats:
        # Not BLAS, which may round equal rows differently and so break their tie.
        return np.asarray(np.einsum("ij,j->i", X, self.coef) + self.intercept)


class Mapped(NamedTuple):
    """A solution whose score is linear in some map of the features, and not in those themselves.

    Attributes:
        mapping: has ``apply(X)``.
        coef: one for each feature, NaN where the feature has no coefficient of its own.
    """

    mapping: Any
    linear: Solution
    coef: Floats

    @property
    def intercept(self) -> float:
        return self.linear.intercept

    @property
    def converged(self) -> bool:
        return self.linear.converged

    @property
    def degenerate(self) -> bool:
        return self.linear.degenerate

    def scores(self, X: Floats) -> Floats:
        return self.linear.scores(self.mapping.apply(X))
