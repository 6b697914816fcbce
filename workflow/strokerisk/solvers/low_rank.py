"""Low-rank fits to a matrix with gaps, and their use on new rows.

Neither fit takes a full SVD. Each iteration moves the matrix a little, so one step of subspace
iteration from the previous directions keeps up with it. Both take ``Z`` in single precision.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from strokerisk.arrays import Floats, Mask
from strokerisk.jit import kernel

MAX_STEPS = 1000
RANKS = (1, 2, 3, 4, 5, 6, 8, 11, 15, 20, 27, 36, 48, 64, 85, 113, 150)
_SPARE = 10  # directions followed beyond those in use


class Factors(NamedTuple):
    """A row is ``offset`` + ``loadings``·u, with u standard normal, plus noise of this variance."""

    loadings: Floats
    noise: float
    offset: Floats | float = 0.0


class _Subspace:
    """The leading right singular vectors of a matrix that keeps changing."""

    def __init__(self, features: int, rng: np.random.Generator) -> None:
        self._rng, self.vectors = rng, np.empty((features, 0), np.float32)

    def update(self, matrix: Floats, rank: int) -> tuple[Floats, Floats]:
        """The matrix times each of ``vectors``, and the singular values, largest first."""
        features, held = self.vectors.shape
        wanted = min(rank + _SPARE, *matrix.shape)
        fresh = self._rng.standard_normal((features, max(wanted - held, 0)), np.float32)
        vectors = np.column_stack([self.vectors[:, :wanted], fresh])
        for _ in range(1 if held else 4):
            vectors = np.linalg.qr(matrix.T @ (matrix @ vectors))[0]
        scores = matrix @ vectors
        squares, rotation = np.linalg.eigh(scores.T @ scores)
        self.vectors = vectors @ rotation[:, ::-1]
        return scores @ rotation[:, ::-1], np.sqrt(np.maximum(squares[::-1], 0))


def iterated_svd(Z: Floats, missing: Mask, masked: Mask, seed: int) -> tuple[Factors, bool]:
    """Fill the gaps from a truncated SVD, and repeat until the fills settle.

    Each singular value is shrunk by the noise left outside the fit (Josse and Husson 2012), without
    which a gappy row can run wild. The rank is the one that best predicts the ``masked`` cells.
    """
    subspace = _Subspace(Z.shape[1], np.random.default_rng(seed))
    hidden, truth = missing | masked, Z[masked]
    filled = np.where(hidden, 0, Z)
    best_error, best_rank, best_fill, failures = np.inf, 1, filled, 0
    for rank in (rank for rank in RANKS if rank < max(min(Z.shape), 2)):
        _settle(filled, hidden, subspace, rank, tolerance=0.03)
        error = float(np.sum((filled[masked] - truth) ** 2, dtype=float))
        if error < best_error * 0.999:
            best_error, best_rank, best_fill, failures = error, rank, filled.copy(), 0
        else:
            failures += 1
        if failures == 2 or error <= 1e-6 * len(truth):
            break
    best_fill[masked] = truth
    return _settle(best_fill, missing, subspace, best_rank, tolerance=0.003)


def _settle(
    filled: Floats, gaps: Mask, subspace: _Subspace, rank: int, tolerance: float
) -> tuple[Factors, bool]:
    """Refill in place, until a cell's change is within ``tolerance`` of the typical residual."""
    people, features = filled.shape
    gap_count, noise = int(np.count_nonzero(gaps)), 0.0
    for _ in range(MAX_STEPS):
        scores, values = subspace.update(filled, rank)
        variances, vectors = values[:rank] ** 2 / people, subspace.vectors[:, :rank]
        total = np.einsum("ij,ij->i", filled, filled).sum(dtype=float) / people
        noise = max(float(total - variances.sum(dtype=float)) / max(features - rank, 1), 0)
        signal = np.maximum(variances - np.float32(noise), 0)
        fitted = (scores[:, :rank] * (signal / np.maximum(variances, 1e-20))) @ vectors.T
        change, residual = _refill(filled, fitted, gaps)
        residual = max(residual / max(filled.size - gap_count, 1), 1e-6)
        if converged := change <= tolerance**2 * residual * gap_count:
            break
    return Factors(vectors * np.sqrt(signal, dtype=float), max(noise, residual)), converged


def threshold_singular_values(
    Z: Floats, missing: Mask, masked: Mask, seed: int
) -> tuple[Factors, bool]:
    """Cai, Candès and Shen's (2010) iteration, with their threshold and step.

    Run to its end, it would reproduce the noise. So it stops once the observed cells are matched to
    a relative 1e-3, or else keeps the iterate that best predicted the ``masked`` cells.
    """
    truth = Z[masked]
    best_error, best, failures = np.inf, Factors(np.zeros((Z.shape[1], 1)), 1.0), 0
    for fitted, factors in _thresholding_iterates(Z, missing | masked, seed):
        error = np.sum((fitted[masked] - truth) ** 2, dtype=float)
        if error < best_error * 0.9999:
            best_error, best, failures = error, factors, 0
        elif (failures := failures + 1) == 12:
            return best, True
        if factors.noise <= 1e-6:
            return factors, True
    return best, not np.any(Z[~masked])


def _thresholding_iterates(Z: Floats, gaps: Mask, seed: int) -> Iterator[tuple[Floats, Factors]]:
    target = np.where(gaps, 0, Z)
    subspace, seen = _Subspace(Z.shape[1], np.random.default_rng(seed)), np.count_nonzero(~gaps)
    if not target.any():
        return
    threshold, step = 5 * Z.size**0.5, min(1.2 * Z.size / seen, 1.9)
    # Skip the first steps, in which nothing passes the threshold.
    dual = target * np.float32(step * np.ceil(threshold / step / subspace.update(target, 1)[1][0]))
    rank, offset = 1, np.zeros(Z.shape[1], np.float32)
    counts = np.maximum(np.count_nonzero(~gaps, axis=0), 1)
    for _ in range(MAX_STEPS):
        scores, values = subspace.update(dual, rank)
        rank = max(int((values > threshold).sum()), 1)
        kept, vectors = np.maximum(values[:rank] - threshold, 0), subspace.vectors[:, :rank]
        fitted = (scores[:, :rank] * (kept / values[:rank])) @ vectors.T
        fitted += offset
        residual, column_sums = _ascend(dual, target, fitted, gaps, np.float32(step))
        # The observed cells' means differ from the matrix's, by too little to pass the threshold.
        offset = offset + (column_sums / counts).astype(np.float32)
        loadings = vectors * kept.astype(float) / len(Z) ** 0.5
        yield fitted, Factors(loadings, max(residual / seen, 1e-6), offset)


def project(factors: Factors, Z: Floats, missing: Mask, hide_each: bool = False) -> Floats:
    """Each cell's expectation given its row's observed cells; with ``hide_each``, the others."""
    loadings = np.ascontiguousarray(factors.loadings)
    whole = loadings.T @ loadings + factors.noise * np.eye(loadings.shape[1])
    pull = np.where(missing, 0, Z - factors.offset) @ loadings
    hidden, leverage = _solve_rows(loadings, whole, pull, missing, hide_each)
    fitted = factors.offset + hidden @ loadings.T
    return Z - (Z - fitted) / (1 - leverage) if hide_each else fitted


@kernel
def _solve_rows(
    loadings: Floats, whole: Floats, pull: Floats, missing: Mask, with_leverage: bool
) -> tuple[Floats, Floats]:
    """A ridge regression per row, whose Gram matrix is the whole one less that of its gaps."""
    hidden = np.empty(pull.shape)
    leverage = np.zeros((len(pull) if with_leverage else 0, len(loadings)))
    for row in range(len(pull)):
        absent = loadings[np.flatnonzero(missing[row])]
        gram = whole - absent.T @ absent if len(absent) else whole
        hidden[row] = np.linalg.solve(gram, pull[row])
        if with_leverage:
            solved = loadings @ np.ascontiguousarray(np.linalg.inv(gram))
            leverage[row] = (solved * loadings).sum(axis=1) * ~missing[row]
    return hidden, leverage


@kernel
def _refill(filled: Floats, fitted: Floats, gaps: Mask) -> tuple[float, float]:
    """Copy the fit into the gaps. Returns the squared change there, and the error elsewhere."""
    change, error = np.zeros(filled.shape[1]), np.zeros(filled.shape[1])  # by column, to vectorise
    for i in range(len(filled)):
        for j in range(filled.shape[1]):
            old, new, gap = filled[i, j], fitted[i, j], gaps[i, j]
            change[j] += gap * (new - old) ** 2
            error[j] += (not gap) * (new - old) ** 2
            filled[i, j] = new if gap else old
    return change.sum(), error.sum()


@kernel
def _ascend(
    dual: Floats, target: Floats, fitted: Floats, gaps: Mask, step: np.float32
) -> tuple[float, Floats]:
    """Add a step of the observed residual to ``dual``. Returns its squares' and columns' sums."""
    error, column_sums = np.zeros(dual.shape[1]), np.zeros(dual.shape[1], np.float32)
    for i in range(len(dual)):
        for j in range(dual.shape[1]):
            residual = (target[i, j] - fitted[i, j]) * np.float32(not gaps[i, j])
            dual[i, j] += step * residual
            error[j] += residual**2
            column_sums[j] += residual
    return error.sum(), column_sums
