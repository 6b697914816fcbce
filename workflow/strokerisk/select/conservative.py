"""Conservative mean feature selection: the paper's Algorithms 1 and 2."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_array, check_consistent_length

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.errors import InputError, require_positive
from strokerisk.folds import OutcomeFolds
from strokerisk.outcome import as_outcome
from strokerisk.select.selector import Selector, best_first, fold_numbers
from strokerisk.solvers.fold_aucs import SortedColumns
from strokerisk.tuning import Candidates


def conservative_mean(X: ArrayLike, y: ArrayLike, folds: ArrayLike) -> Floats:
    """Algorithm 1: for each column, the mean less the standard deviation of its AUC by fold.

    ``folds`` gives each row's fold number. A column's sign in one fold comes from the others.
    """
    features, outcome = check_array(X, dtype=np.float64), as_outcome(y)
    check_consistent_length(features, outcome)
    division = fold_numbers(folds, len(outcome))[None]
    return conservative_means(SortedColumns(features), outcome, division)[0]


def conservative_means(
    columns: SortedColumns, y: Outcome, divisions: Indices, caution: float = 1.0
) -> Floats:
    """Algorithm 1's vector for each division into folds, as a row."""
    by_fold = columns.signed_aucs(y, divisions)
    return np.asarray(by_fold.mean(axis=2) - caution * by_fold.std(axis=2)).T


def nested_divisions(y: Outcome, folds: Indices, seed: int) -> Indices:
    """Algorithm 2's divisions: each leaves one fold out (−1) and divides the rest into K again."""
    count = int(folds.max()) + 1
    divisions = np.full((count, len(y)), -1)
    for fold, division in enumerate(divisions):
        division[folds != fold] = OutcomeFolds(count, seed).assign(y[folds != fold])
    return divisions


class ConservativeMeanSelector(Selector):
    """Algorithm 2: ranks by ``scores_``, the average of K vectors that each leave one fold out.

    It keeps the best ``n_features``; or by default those that score above 0.5, and at least one.
    The score is μ − ``caution``·σ.
    """

    def __init__(
        self, n_features: int | None = None, n_folds: int = 10, seed: int = 0, caution: float = 1.0
    ) -> None:
        self.n_features = n_features
        self.n_folds = n_folds
        self.seed = seed
        self.caution = caution

    def _select(self, X: Floats, y: Outcome, folds: Indices) -> None:
        if self.n_features is not None and self.n_features < 1:
            raise InputError(f"n_features must be 1 or more, not {self.n_features}.")
        require_positive(caution=self.caution, or_zero=True)
        divisions = nested_divisions(y, folds, self.seed)
        vectors = conservative_means(SortedColumns(X), y, divisions, self.caution)
        self.scores_ = vectors.mean(axis=0)
        # A constant column scores 0.5, which is above noise, but it can tell no one apart.
        varies = np.ptp(X, axis=0) > 0
        self.ranking_ = best_first(self.scores_ * varies)
        by_fold = [best_first(vector * varies) for vector in vectors]
        self.candidates_ = Candidates(self.ranking_, by_fold, nested=True)
        above_chance = int((self.scores_.round(12) > 0.5).sum())
        self.selected_ = self.ranking_[: self.n_features or max(above_chance, 1)]
