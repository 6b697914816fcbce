"""Folds that share out the cases evenly."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from strokerisk.arrays import Indices, Outcome
from strokerisk.errors import InputError, counted
from strokerisk.outcome import as_outcome, tally


def shuffled_strata(y: Outcome, seed: int | list[int]) -> list[Indices]:
    """The rows of each kind, in random order.

    The kinds are cases, those followed to the horizon, other non-cases, and the unknown.
    """
    order = np.random.default_rng(seed).permutation(len(y))
    stratum = np.select([y["weight"] == 0, y["case"], y["followup"] < y["horizon"]], [3, 0, 2], 1)[
        order
    ]
    return [order[stratum == kind] for kind in range(4)]


class OutcomeFolds:
    """K-fold cross-validation, stratified by case. Serves as scikit-learn's ``cv``."""

    def __init__(self, n_splits: int = 5, seed: int = 0) -> None:
        self.n_splits = n_splits
        self.seed = seed

    def assign(self, y: ArrayLike) -> Indices:
        """Each row's fold number. Every fold holds a case and a non-case."""
        outcome = as_outcome(y)
        known = tally(outcome)
        if not 2 <= self.n_splits <= min(known):
            raise InputError(
                f"Cannot make {counted(self.n_splits, 'fold')} from {known}: it takes two folds or "
                "more, each with both."
            )
        folds = np.empty(len(outcome), np.int64)
        dealt = np.concatenate(shuffled_strata(outcome, self.seed))
        folds[dealt] = np.arange(len(outcome)) % self.n_splits
        return folds

    def split(
        self, X: object, y: ArrayLike, groups: object = None
    ) -> Iterator[tuple[Indices, Indices]]:
        """The training and the held-out rows of each fold."""
        folds = self.assign(y)
        for fold in range(self.n_splits):
            yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)

    def get_n_splits(self, X: object = None, y: object = None, groups: object = None) -> int:
        return self.n_splits

    def __repr__(self) -> str:
        return f"OutcomeFolds({self.n_splits}, seed={self.seed})"
