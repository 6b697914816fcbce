"""Holding MCR's fast solver to its cvxpy definition, on a study's own final fits."""

from typing import Any

import numpy as np
from sklearn.base import clone

from strokerisk.solvers.mcr import TOLERANCE
from strokerisk.steps.fit import Fit
from strokerisk.steps.split import Training


def compare_with_cvxpy(fit: Fit, training: Training) -> dict[str, Any]:
    """Re-solve a fit. A method that found no usable setting has nothing to compare."""
    X, ours = training.X[:, fit.features.columns], fit.model.solution_
    if ours.degenerate:
        return {"features": X.shape[1]}
    theirs = clone(fit.model).set_params(solver="cvxpy").solve(X, training.y)
    difference = ours.objective / theirs.objective - 1
    return {
        "features": X.shape[1],
        "objective": ours.objective,
        "cvxpy_objective": theirs.objective,
        "relative_difference": difference,
        "largest_score_difference": np.abs(ours.scores(X) - theirs.scores(X)).max(),
        "agrees": theirs.converged and abs(difference) <= 2 * TOLERANCE,
    }
