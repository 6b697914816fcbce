"""Drawing the splits that all methods share, and parting one into training and test rows."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strokerisk.arrays import Floats, Indices, Mask, Outcome
from strokerisk.cohort.cohort import Cohort
from strokerisk.errors import InputError, counted
from strokerisk.folds import OutcomeFolds, shuffled_strata
from strokerisk.outcome import cases_and_non_cases


class Splits(NamedTuple):
    ids: NDArray[np.str_]
    in_test: Mask  # a row per split, a column per id


class Training(NamedTuple):
    """All that a split's fits may see. Its features are those that vary in its rows."""

    X: Floats
    y: Outcome
    folds: Indices
    names: list[str]
    sources: list[str]


class Test(NamedTuple):
    ids: NDArray[np.str_]
    X: Floats
    y: Outcome
    names: list[str]
    true_risk: Floats | None


def draw_splits(
    cohort: Cohort, horizon: float, scheme: str, splits: int, test_fraction: float, seed: int
) -> Splits:
    """Stratified by case, non-case and unknown."""
    y = cohort.outcome(horizon, "weighted")
    cases, non_cases = int(y["case"].sum()), int((~y["case"] & (y["weight"] > 0)).sum())
    counts = (
        f"{counted(cases, 'case')} and {counted(non_cases, 'non-case')} among {len(y):,} people"
    )
    if cohort.time.max() < horizon:
        raise InputError(
            f"outcome.horizon is {horizon:g}, but the longest follow-up is {cohort.time.max():g} "
            f"({counts}). Shorten it, or check its unit."
        )
    if not cases or not non_cases:
        raise InputError(f"The cohort has {counts}. Check outcome.event and outcome.horizon.")
    in_test = np.zeros((splits, len(y)), bool)
    if scheme == "kfold" and splits <= min(cases, non_cases):
        in_test[OutcomeFolds(splits, seed).assign(y), np.arange(len(y))] = True
    for split in range(splits if scheme == "holdout" else 0):
        strata = shuffled_strata(y, [seed, split])
        quotas = np.diff(np.round(test_fraction * np.cumsum([0, *map(len, strata)]))).astype(int)
        for rows, quota in zip(strata, quotas, strict=True):
            in_test[split, rows[:quota]] = True
    if not all(in_test[:, rows].any(axis=1).all() for rows in cases_and_non_cases(y)):
        remedy = (
            "Lower evaluation.splits" if scheme == "kfold" else "Raise evaluation.test_fraction"
        )
        raise InputError(
            f"The cohort has {counts}: too few for each test set to hold both. {remedy}."
        )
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
    y = cohort.outcome(horizon, censoring, ~in_test)
    _check_enough(y, folds)
    X = cohort.X[~in_test]
    varying = np.flatnonzero(np.fmax.reduce(X) > np.fmin.reduce(X))
    if not len(varying):
        raise InputError(f"No feature varies among the training rows of split {split}.")
    names = [cohort.names[j] for j in varying]
    sources = [cohort.sources[j] for j in varying]
    training = Training(X.take(varying, 1), y, OutcomeFolds(folds, seed).assign(y), names, sources)
    test = Test(
        cohort.ids[in_test],
        cohort.X[in_test].take(varying, axis=1),
        cohort.outcome(horizon, censoring, in_test),
        names,
        None if cohort.true_risk is None else cohort.true_risk[in_test],
    )
    return training, test


def _check_enough(y: Outcome, folds: int) -> None:
    """Algorithm 2 leaves one fold out and divides the rest again; each part needs both kinds."""
    needed = math.ceil(folds**2 / (folds - 1))
    cases, non_cases = int(y["case"].sum()), int((~y["case"] & (y["weight"] > 0)).sum())
    if min(cases, non_cases) < needed:
        raise InputError(
            f"A split's training rows hold {counted(cases, 'case')} and "
            f"{counted(non_cases, 'non-case')}, and {folds} folds need {needed} of each. "
            "Lower evaluation.folds."
        )
