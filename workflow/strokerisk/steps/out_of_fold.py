"""Scores for training rows, each from a selection and a fit that never saw that row's outcome."""

from typing import Any

import numpy as np

from strokerisk.arrays import Floats
from strokerisk.folds import OutcomeFolds
from strokerisk.steps.build import Step
from strokerisk.steps.fit import fit_split
from strokerisk.steps.select import select_split
from strokerisk.steps.split import Training

FOLDS = 5
PATIENCE = 20
"""Forward search stops after this many steps without a gain."""


def out_of_fold_scores(chain: list[Step], seed: int, training: Training) -> Floats:
    """Repeat a method in each fold. ``chain`` holds its selections and fits, in order."""
    count = min(FOLDS, training.folds.max() + 1)
    folds, scores = OutcomeFolds(count, seed).assign(training.y), np.empty(len(training.y))
    for fold in range(count):
        y = training.y[folds != fold]
        fewest = min(y["case"].sum(), (~y["case"] & (y["weight"] > 0)).sum())
        inner_folds = OutcomeFolds(int(np.clip(fewest // 2, 2, count)), seed).assign(y)
        rest = training._replace(X=training.X[folds != fold], y=y, folds=inner_folds)
        result: Any = None
        for step in chain:
            if "sizes" in step:
                result = fit_split(step, rest, result, inner=True)
            else:
                patience = {"patience": PATIENCE} if "forward_alpha" in step["settings"] else {}
                result = select_split(step | {"options": step["options"] | patience}, rest, result)
        scores[folds == fold] = result.scores(training.X[folds == fold])
    return scores
