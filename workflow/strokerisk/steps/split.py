"""Drawing the splits that all methods share, and parting one into training and test rows."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strokerisk.arrays import Floats, Indices, Mask, Outcome
from strokerisk.cohort.cohort import Cohort
from strokerisk.errors import InputError, counted
from strokerisk.folds import OutcomeFolds, shuffled_strata
from strokerisk.jobs import log
from strokerisk.names import among
from strokerisk.outcome import cases_and_non_cases, tally


class Splits(NamedTuple):
    ids: NDArray[np.str_]
    in_test: Mask  # a row per split, a column per id


class Training(NamedTuple):
    """All that a split's fits may see. Its features are those that vary in its rows.

    Attributes:
        sources: the raw column that each feature came from.
        scale: once ``X`` is standardised, the size of one of its units in each feature's own.
    """

    X: Floats
    y: Outcome
    folds: Indices
    names: list[str]
    sources: list[str]
    ids: NDArray[np.str_]
    scale: Floats | None = None

    def columns_from(self, sources: Iterable[str]) -> Indices:
        """The features that come from some raw columns."""
        return np.flatnonzero(among(self.sources, sources))


class Test(NamedTuple):
    ids: NDArray[np.str_]
    X: Floats
    y: Outcome
    names: list[str]
    true_risk: Floats | None
    warnings: list[str]


def draw_splits(
    cohort: Cohort,
    horizon: float,
    scheme: str,
    splits: int,
    test_fraction: float,
    seed: int,
    by_column: dict[str, Mask] | None = None,
) -> Splits:
    """Stratified by how follow-up had ended at the horizon, unless a column has decided them."""
    y = cohort.outcome(horizon, "weighted")
    known = tally(y)
    counts = f"{known} among {len(y):,} people"
    if cohort.time.max() < horizon:
        raise InputError(
            f"outcome.horizon is {horizon:g}, but the longest follow-up is {cohort.time.max():g} "
            f"({counts}). Shorten it, or check its unit."
        )
    if not min(known):
        raise InputError(f"The cohort has {counts}. Check outcome.event and outcome.horizon.")
    in_test = np.array(list(by_column.values())) if by_column else np.zeros((splits, len(y)), bool)
    if scheme == "kfold" and splits <= min(known):
        in_test[OutcomeFolds(splits, seed).assign(y), np.arange(len(y))] = True
    for split in range(splits if scheme == "holdout" else 0):
        strata = shuffled_strata(y, [seed, split])
        quotas = np.diff(np.round(test_fraction * np.cumsum([0, *map(len, strata)]))).astype(int)
        for rows, quota in zip(strata, quotas, strict=True):
            in_test[split, rows[:quota]] = True
    if not all(in_test[:, rows].any(axis=1).all() for rows in cases_and_non_cases(y)):
        remedy = {
            "kfold": "Lower evaluation.splits",
            "holdout": "Raise evaluation.test_fraction",
            "column": "Widen the entries of evaluation.test",
        }[scheme]
        raise InputError(
            f"The cohort has {counts}: too few for each test set to hold both. {remedy}."
        )
    if in_test.all(axis=1).any():
        raise InputError("One split tests everyone, and leaves no one to train on. See evaluation.")
    return Splits(cohort.ids, in_test)


def part_split(
    cohort: Cohort,
    splits: Splits,
    split: int,
    horizon: float,
    censoring: str,
    folds: int,
    seed: int,
) -> tuple[Training, Test]:
    """Censoring weights are estimated within each part, so neither informs the other."""
    in_test = np.isin(cohort.ids, splits.ids[splits.in_test[split]])
    training = training_rows(cohort, ~in_test, horizon, censoring, folds, seed)
    y_test = cohort.outcome(horizon, censoring, in_test)
    varying = np.flatnonzero(np.isin(cohort.names, training.names))
    test = Test(
        cohort.ids[in_test],
        cohort.X[in_test].take(varying, axis=1),
        y_test,
        training.names,
        None if cohort.true_risk is None else cohort.true_risk[in_test],
        _doubts_about_weights(training.y, y_test),
    )
    _log_surprises(cohort, in_test, varying)
    return training, test


def training_rows(
    cohort: Cohort, rows: Mask, horizon: float, censoring: str, folds: int, seed: int
) -> Training:
    y, X = cohort.outcome(horizon, censoring, rows), cohort.X[rows]
    _check_enough(y, folds)
    varying = np.flatnonzero(np.fmax.reduce(X) > np.fmin.reduce(X))
    if not len(varying):
        raise InputError("No feature varies among one split's training rows.")
    names, sources = ([each[j] for j in varying] for each in (cohort.names, cohort.sources))
    inner_folds = OutcomeFolds(folds, seed).assign(y)
    return Training(X.take(varying, axis=1), y, inner_folds, names, sources, cohort.ids[rows])


def _check_enough(y: Outcome, folds: int) -> None:
    """Algorithm 2 leaves one fold out and divides the rest again; each part needs both kinds."""
    needed = math.ceil(folds**2 / (folds - 1))
    if min(known := tally(y)) < needed:
        raise InputError(
            f"A split's training rows hold {known}, and {folds} folds need {needed} of each. "
            "Lower evaluation.folds."
        )


def _doubts_about_weights(*parts: Outcome) -> list[str]:
    """The weights sum to the number of people only if someone stays to the horizon."""
    if any(y["weight"].sum() < 0.999 * len(y) for y in parts):
        return [
            "no one in the training or the test rows was followed to the horizon, so the figures "
            "are biased: shorten it"
        ]
    if any(y["weight"].max() > max(0.1 * len(y), 10) for y in parts):
        return [
            "so few were followed to the horizon that one person carries over a tenth of the weight"
        ]
    return []


def _log_surprises(cohort: Cohort, in_test: Mask, varying: Indices) -> None:
    """Count what the test rows have and the training rows lack. They are scored regardless."""
    train, test = cohort.X[~in_test], cohort.X[in_test]
    for j in np.setdiff1d(np.arange(len(cohort.names)), varying):
        others = np.sum(~np.isnan(test[:, j]) & (test[:, j] != np.fmax.reduce(train[:, j])))
        log.info(
            "%s is empty or constant in the training rows, and unused; its value is unseen in %s.",
            cohort.names[j],
            counted(others, "test row"),
        )
    gaps = np.isnan(test).sum(axis=0) * ~np.isnan(train).any(axis=0)
    for j in np.flatnonzero(gaps):
        log.info(
            "%s has no gap in the training rows, but is missing in %s.",
            cohort.names[j],
            counted(gaps[j], "test row"),
        )
