"""The one cross-validation routine, and the rules that choose from its curves."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from strokerisk.arrays import Floats, Indices, Mask, Outcome
from strokerisk.metrics.discrimination import aucs


class Fitted(Protocol):
    @property
    def converged(self) -> bool: ...
    @property
    def degenerate(self) -> bool: ...
    def scores(self, X: Floats) -> Floats: ...


class Candidates(NamedTuple):
    """The features that a selector offers, best first.

    Attributes:
        columns: from all the training rows.
        by_fold: with each inner fold left out.
        nested: any prefix is a candidate. Otherwise the set is to be used whole.
    """

    columns: Indices
    by_fold: list[Indices]
    nested: bool = False

    @classmethod
    def fixed(cls, columns: Indices, folds: Indices) -> "Candidates":
        return cls(columns, [columns] * (int(folds.max()) + 1))

    def sizes(self, wanted: Sequence[int]) -> list[int]:
        if not self.nested:
            return [len(self.columns)]
        return sorted({min(size, len(self.columns)) for size in wanted})

    def after(self, required: Indices | tuple[()]) -> "Candidates":
        """With some columns put first. They count towards a size."""
        if not len(required):
            return self
        columns, *by_fold = (
            np.append(required, each[~np.isin(each, required)])
            for each in [self.columns, *self.by_fold]
        )
        return Candidates(columns, by_fold, self.nested)

    def first(self, size: int) -> "Candidates":
        if not self.nested:
            return self
        return Candidates(self.columns[:size], [columns[:size] for columns in self.by_fold])


class Curves(NamedTuple):
    """Cross-validation results, indexed by fold, size and setting."""

    sizes: list[int]
    train_auc: Floats
    cv_auc: Floats
    degenerate: Mask
    converged: bool

    def preferences(self, penalise_overfit: bool = False) -> list[tuple[int, int]]:
        """The (size, setting) positions that no fold found degenerate, best first.

        The merit is CV AUC, or the paper's CV AUC − (train AUC − CV AUC). On ties the smallest size
        wins, then the earliest setting.
        """
        merit = self.cv_auc.mean(axis=0)
        if penalise_overfit:
            merit = 2 * merit - self.train_auc.mean(axis=0)
        order = np.argsort(-merit.round(12), axis=None, kind="stable")
        eligible = order[~self.degenerate.any(axis=0).ravel()[order]]
        return [divmod(int(position), merit.shape[1]) for position in eligible]


def cross_validate(
    fit_grid: Callable[[Floats, Outcome], Sequence[Fitted]],
    X: Floats,
    y: Outcome,
    folds: Indices,
    candidates: Candidates,
    sizes: Sequence[int] = (),
) -> Curves:
    """Fit every setting at every size, scoring each fold with the features chosen without it."""
    sizes = candidates.sizes(sizes)
    results: list[Any] = []
    converged = True
    for fold, columns in enumerate(candidates.first(sizes[-1]).by_fold):
        held_out = folds == fold
        train, test = X[np.ix_(~held_out, columns)], X[np.ix_(held_out, columns)]
        y_train, y_test = y[~held_out], y[held_out]
        for size in sizes:
            used = slice(size if candidates.nested else None)
            fits = fit_grid(train[:, used], y_train)
            converged &= all(fit.converged for fit in fits)
            results.append(
                [
                    aucs(y_train, _scores(fits, train[:, used])),
                    aucs(y_test, _scores(fits, test[:, used])),
                    [fit.degenerate for fit in fits],
                ]
            )
        del train, test  # before the next fold's are made
    table = np.reshape(results, (len(candidates.by_fold), len(sizes), 3, -1))
    return Curves(sizes, table[:, :, 0], table[:, :, 1], table[:, :, 2] > 0, converged)


def _scores(fits: Sequence[Any], X: Floats) -> Floats:
    """A row per fit. A map of the features that they all share is applied once."""
    mapping = getattr(fits[0], "mapping", None)
    if mapping is not None and all(fit.mapping is mapping for fit in fits):
        fits, X = [fit.linear for fit in fits], mapping.apply(X)
    return np.array([fit.scores(X) for fit in fits])
