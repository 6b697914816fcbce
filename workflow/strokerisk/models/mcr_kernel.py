"""MCR with a Gaussian kernel, as the paper proposes."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from strokerisk.arrays import Floats, Outcome
from strokerisk.models.linear import LinearModel, Setting
from strokerisk.models.mcr import MarginCensoredRegression
from strokerisk.registry import Context
from strokerisk.solvers.solution import Mapped


class Nystroem(NamedTuple):
    """Features whose inner products approximate exp(−‖x − x'‖² / ``width``)."""

    landmarks: Floats
    width: float
    projection: Floats

    def apply(self, X: Floats) -> Floats:
        # Rounded, since BLAS may round equal rows differently and so break their tie.
        return (_gaussian(X, self.landmarks, self.width) @ self.projection).round(9)


class KernelMCR(LinearModel):
    """MCR on a Nyström map of the features, so that risk may bend and features interact.

    The kernel's width is the mean squared distance between two training rows. The map rests on
    ``landmarks`` of those rows, drawn by ``seed``: **the fitted model holds those people's data.**
    """

    needs_time = True

    def __init__(
        self, C: float | None = None, gamma: float = 1e-3, landmarks: int = 100, seed: int = 0
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.landmarks = landmarks
        self.seed = seed

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        return cls(seed=context.settings["seed"])

    def grid(self, settings: dict[str, Any], y: Outcome) -> list[Setting]:
        return MarginCensoredRegression().grid(
            settings | {"mcr_gamma": settings["kernel_gamma"]}, y
        )

    def fit_grid(self, X: Floats, y: Outcome, grid: Sequence[Setting]) -> list[Mapped]:
        landmarks = X[np.random.default_rng(self.seed).permutation(len(X))[: self.landmarks]]
        width = float(2 * X.var(axis=0).sum()) or 1.0
        values, vectors = np.linalg.eigh(_gaussian(landmarks, landmarks, width))
        kept = values > 1e-6 * values[-1]
        mapping = Nystroem(landmarks, width, vectors[:, kept] / np.sqrt(values[kept]))
        # The map's axes are arbitrary, so an L1 penalty on them would mean nothing.
        solutions = MarginCensoredRegression(self.C, self.gamma, l1=0).fit_grid(
            mapping.apply(X), y, grid
        )
        return [Mapped(mapping, solution, np.full(X.shape[1], np.nan)) for solution in solutions]


def _gaussian(X: Floats, landmarks: Floats, width: float) -> Floats:
    centre = landmarks.mean(axis=0)
    X, landmarks = X - centre, landmarks - centre
    squares = (
        np.einsum("ij,ij->i", X, X)[:, None] + (landmarks**2).sum(axis=1) - 2 * X @ landmarks.T
    )
    return np.exp(squares / -width)
