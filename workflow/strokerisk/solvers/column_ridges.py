"""A ridge regression of every column on all the others, solved together."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from strokerisk.arrays import Floats, Indices, Mask

TOLERANCE = 1e-4
MAX_STEPS = 500


def regress_columns(Z: Floats, observed: Mask, ridge: float) -> tuple[Floats, Floats, bool]:
    """For each column j, over the nⱼ rows where it is observed, minimise

        ‖zⱼ − b − Z₋ⱼ·w‖² + ridge·nⱼ·‖w‖².

    ``Z`` is standardised, with zeros in its gaps. Conjugate gradients run on all columns at once,
    preconditioned by the Gram matrix of all rows, and stop when each residual, in that
    preconditioner's norm, is within ``TOLERANCE`` of its column's size. Returns the coefficients
    (a row per column, zero on the diagonal), the intercepts, and whether all converged.
    """
    people, features = Z.shape
    design = np.ones((people, features + 1), np.float32)
    design[:, :features] = Z
    seen = np.ascontiguousarray(observed.T)
    counts = np.maximum(seen.sum(axis=1), 1).astype(np.float32)
    penalised = np.append(np.full(features, ridge, np.float32), np.float32(0))
    gram = design.T @ design
    system = gram + np.diag(people * penalised.astype(float))
    inverse = cho_solve(cho_factor(system), np.eye(features + 1)).astype(np.float32)

    def precondition(residual: Floats, own: Indices) -> Floats:
        """Solve with the Gram matrix less each regression's own row and column."""
        solved, rows = residual @ inverse, np.arange(len(own))
        solved -= inverse[own] * (solved[rows, own] / inverse[own, own])[:, None]
        solved[rows, own] = 0
        return solved

    live = np.arange(features)
    coef = np.zeros((features, features + 1), np.float32)
    residual = gram[:features].copy()  # gaps are zeros, so they add nothing to Zᵀzⱼ
    residual[live, live] = 0
    direction = precondition(residual, live)
    size = np.einsum("ij,ij->i", residual, direction)
    for _ in range(MAX_STEPS):
        going = size > TOLERANCE**2 * counts[live]
        live, residual, direction, size = (a[going] for a in (live, residual, direction, size))
        if not len(live):
            break
        fitted = direction @ design.T
        fitted *= seen[live]
        product = fitted @ design + counts[live, None] * penalised * direction
        product[np.arange(len(live)), live] = 0
        length = (size / np.einsum("ij,ij->i", direction, product))[:, None]
        coef[live] += length * direction
        residual -= length * product
        solved = precondition(residual, live)
        previous, size = size, np.einsum("ij,ij->i", residual, solved)
        direction = solved + (size / previous)[:, None] * direction
    return coef[:, :features].astype(float), coef[:, features].astype(float), not len(live)
