"""What a solver returns."""

from typing import NamedTuple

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
