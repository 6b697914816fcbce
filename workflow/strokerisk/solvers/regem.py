"""Schneider's (2001) regularised EM, worked from the precision matrix.

With R the correlations, h the ridge and P = (R + hI)⁻¹, the ridge regression of a row's missing
features m on its observed features o predicts −Pₘₘ⁻¹·Pₘₒ·zₒ, and leaves a residual covariance of
Pₘₘ⁻¹·(P − hP²)ₘₘ·Pₘₘ⁻¹. So a row costs one inverse the size of its gaps.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from strokerisk.arrays import Floats, Indices, Mask
from strokerisk.jit import kernel

TOLERANCE = 5e-3
MAX_STEPS = 100


class Normal(NamedTuple):
    """A fitted distribution: means, standard deviations, and P."""

    mean: Floats
    spread: Floats
    precision: Floats


def fit_normal(Z: Floats, missing: Mask) -> tuple[Normal, bool]:
    """Iterate until the filled cells change by less than ``TOLERANCE`` of their size.

    ``Z`` is standardised, with zeros in its gaps. Returns the fit and whether it converged.
    """
    scatter = np.diag(missing.sum(axis=0).astype(float))
    for _ in range(MAX_STEPS):
        previous = Z[missing]
        normal, Z, scatter = iterate(Z, missing, scatter)
        if np.linalg.norm(Z[missing] - previous) <= TOLERANCE * np.linalg.norm(previous) + 1e-9:
            return normal, True
    return normal, False


def iterate(Z: Floats, missing: Mask, scatter: Floats) -> tuple[Normal, Floats, Floats]:
    """The moments, the ridge, then new fills and their summed residual covariance."""
    mean = Z.mean(axis=0)
    centred = Z - mean
    covariance = (centred.T @ centred + scatter) / (len(Z) - 1)
    spread = np.sqrt(covariance.diagonal())
    values, vectors = np.linalg.eigh(covariance / np.outer(spread, spread))
    ridge = choose_ridge(values, vectors, missing)
    normal = Normal(mean, spread, (vectors / (values + ridge)) @ vectors.T)
    noise = (vectors * (values / (values + ridge) ** 2)) @ vectors.T
    filled, scatter = _expect(_pull(normal, Z, missing), missing, normal.precision, noise)
    return normal, np.where(missing, mean + spread * filled, Z), scatter * np.outer(spread, spread)


def choose_ridge(values: Floats, vectors: Floats, missing: Mask) -> float:
    """Minimise the generalised cross-validation error of each feature's regression on the rest.

    Features count by their number of gaps (plus one, so that complete data has an answer too).
    """
    squares, counts, people = vectors**2, missing.sum(axis=0) + 1, len(missing)

    def error(log_ridge: float) -> float:
        ridge = np.exp(log_ridge)
        shrunk = 1 / (values + ridge)
        first, second = squares @ shrunk, squares @ shrunk**2
        residual = (first - ridge * second) / first**2
        parameters = len(values) - 1 - ridge * (shrunk.sum() - second / first)
        return float(counts @ (residual / np.maximum(people - 1 - parameters, 1e-9) ** 2))

    return float(np.exp(minimize_scalar(error, bounds=np.log([1e-3, 1e2]), method="bounded").x))


def conditional_means(normal: Normal, Z: Floats, missing: Mask) -> Floats:
    """Fill each row's gaps from its observed cells."""
    nothing = np.empty((0, 0))
    filled = _expect(_pull(normal, Z, missing), missing, normal.precision, nothing)[0]
    return np.where(missing, normal.mean + normal.spread * filled, Z)


def hidden_means(normal: Normal, Z: Floats, missing: Mask) -> Floats:
    """What each observed cell would be filled with, were it alone hidden."""
    standard = (conditional_means(normal, Z, missing) - normal.mean) / normal.spread
    surprise = standard @ normal.precision
    for row, gaps in enumerate(missing):
        across = normal.precision[gaps]
        explained = (across * np.linalg.solve(across[:, gaps], across)).sum(axis=0)
        surprise[row] /= np.where(gaps, np.inf, normal.precision.diagonal() - explained)
    return np.asarray(normal.mean + normal.spread * (standard - surprise))


def _pull(normal: Normal, Z: Floats, missing: Mask) -> Floats:
    return np.asarray(np.where(missing, 0, (Z - normal.mean) / normal.spread) @ normal.precision)


@kernel
def _expect(pull: Floats, missing: Mask, precision: Floats, noise: Floats) -> tuple[Floats, Floats]:
    """Each gap's expectation; and, unless ``noise`` is empty, the summed residual covariance."""
    filled, scatter = np.zeros(pull.shape), np.zeros(noise.shape)
    for row in range(len(pull)):
        gaps = np.flatnonzero(missing[row])
        if not len(gaps):
            continue
        inverse = _invert(_block(precision, gaps))
        for a, i in enumerate(gaps):
            total = 0.0
            for b, j in enumerate(gaps):
                total += inverse[a, b] * pull[row, np.uint64(j)]
            filled[row, i] = -total
        if len(noise):
            residual = inverse @ _block(noise, gaps) @ inverse
            for a, i in enumerate(gaps):
                for b, j in enumerate(gaps):
                    scatter[i, np.uint64(j)] += residual[a, b]
    return filled, scatter


@kernel
def _block(matrix: Floats, indices: Indices) -> Floats:
    block = np.empty((len(indices), len(indices)))
    for a, i in enumerate(indices):
        for b, j in enumerate(indices):
            block[a, b] = matrix[i, np.uint64(j)]
    return block


@kernel
def _invert(matrix: Floats) -> Floats:
    """Gauss–Jordan in place. The matrix is positive definite, so it needs no pivoting."""
    size = len(matrix)
    pivot_row = np.empty(size)
    for pivot in range(size):
        scale = 1 / matrix[pivot, pivot]
        matrix[pivot, pivot] = 1
        for k in range(size):
            pivot_row[k] = scale * matrix[pivot, k]
        for row in range(size):
            factor = matrix[row, pivot]
            matrix[row, pivot] = 0
            for k in range(size):
                matrix[row, k] -= factor * pivot_row[k]
        for k in range(size):
            matrix[pivot, k] = pivot_row[k]
    return matrix
