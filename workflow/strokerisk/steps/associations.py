"""The figures behind Table 6: each feature's conservative mean, and what noise alone can reach."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import in_parts
from strokerisk.cohort.cohort import Cohort
from strokerisk.metrics.discrimination import aucs
from strokerisk.select.conservative import conservative_means, nested_divisions
from strokerisk.solvers.fold_aucs import SortedColumns
from strokerisk.steps.impute import Preparation
from strokerisk.steps.split import Splits, Training

PERMUTATIONS = 19
"""A score above the best of 19 permutations has a 1 in 20 chance of arising from noise."""
SPARSE = 0.05


class Associations(NamedTuple):
    features: pd.DataFrame  # label, source, direction, missing and sparse, by name
    scores: pd.DataFrame  # a column per split
    noise_floor: float


def find_associations(
    cohort: Cohort, splits: Splits, fitted: Iterable[tuple[Training, Preparation, Any]], seed: int
) -> Associations:
    """``fitted`` holds each split's training rows, median imputer and conservative mean selector.

    Each permutation reassigns outcomes across the whole cohort and then repeats every split, so
    that noise is averaged exactly as the real scores are.
    """
    rng = np.random.default_rng(seed)
    permutations = [rng.permutation(len(cohort.ids)) for _ in range(PERMUTATIONS)]
    position = {name: j for j, name in enumerate(cohort.names)}
    scores, directions, rarities, noise = [], [], [], []
    for in_test, (training, preparation, selector) in zip(splits.in_test, fitted, strict=True):
        filled = preparation.imputer.transform(cohort.X[:, [position[n] for n in training.names]])
        alone = [aucs(training.y, filled[~in_test, part].T) for part in in_parts(filled.T.shape)]
        unusual = (filled != preparation.imputer.median_)[~in_test].mean(axis=0)
        scores.append(pd.Series(selector.scores_, training.names))
        directions.append(pd.Series(np.concatenate(alone), training.names))
        rarities.append(pd.Series(unusual, training.names))

        columns, permuted = SortedColumns(filled), []
        divisions = nested_divisions(training.y, training.folds, seed)
        del filled
        for permutation in permutations:
            y = np.zeros(len(in_test), training.y.dtype)
            moved = np.full((len(divisions), len(in_test)), -1)
            y[permutation[~in_test]], moved[:, permutation[~in_test]] = training.y, divisions
            permuted.append(conservative_means(columns, y, moved).mean(axis=0))
        noise.append(pd.DataFrame(permuted, columns=training.names))

    features = pd.DataFrame(
        {
            "label": cohort.labels,
            "source": cohort.sources,
            "missing": np.isnan(cohort.X).mean(axis=0),
        },
        index=cohort.names,
    )
    features["direction"] = np.where(
        pd.DataFrame(directions, columns=cohort.names).mean() >= 0.5, "higher", "lower"
    )
    features["sparse"] = pd.DataFrame(rarities, columns=cohort.names).mean() < SPARSE
    floor = pd.concat(noise).groupby(level=0).mean().max(axis=None)
    return Associations(features, pd.concat(scores, axis=1), float(floor))
