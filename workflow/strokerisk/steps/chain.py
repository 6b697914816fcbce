"""A whole method in one process: for out-of-fold scores, and for the fit on everyone."""

from typing import Any, NamedTuple

import numpy as np

from strokerisk.arrays import Floats
from strokerisk.folds import OutcomeFolds
from strokerisk.outcome import tally
from strokerisk.steps.build import Step
from strokerisk.steps.fit import Fit, fit_split
from strokerisk.steps.impute import Preparation, impute_split
from strokerisk.steps.select import select_split
from strokerisk.steps.split import Training

FOLDS = 5
PATIENCE = 20
"""Out of fold, forward search stops after this many steps without a gain."""


class Pipeline(NamedTuple):
    preparation: Preparation
    fit: Fit

    def scores(self, X: Floats) -> Floats:
        """Standardised."""
        return self.fit.standardised(self.fit.scores(self.preparation.apply(X)))


def run_chain(chain: list[Step], training: Training, inner: bool = False) -> Pipeline:
    """``chain`` holds a method's imputations, selections and fits, each after the one it needs."""
    result: Any = None
    for step in chain:
        if step["stage"] == "impute":
            preparation, imputed = impute_split(step, training, result)
            result = preparation
        elif step["stage"] == "select":
            patience = (
                {"patience": PATIENCE} if inner and "forward_alpha" in step["settings"] else {}
            )
            result = select_split(step | {"options": step["options"] | patience}, imputed, result)
        else:
            result = fit_split(step, imputed, result, inner=inner)
    return Pipeline(preparation, result)


def out_of_fold_scores(chain: list[Step], seed: int, training: Training) -> Floats:
    """Each training row's standardised score, from a repeat that never saw its outcome."""
    count = min(FOLDS, training.folds.max() + 1)
    folds, scores = OutcomeFolds(count, seed).assign(training.y), np.empty(len(training.y))
    for fold in range(count):
        y = training.y[folds != fold]
        fewest = min(tally(y))
        inner_folds = OutcomeFolds(int(np.clip(fewest // 2, 2, count)), seed).assign(y)
        rest = training._replace(X=training.X[folds != fold], y=y, folds=inner_folds)
        scores[folds == fold] = run_chain(chain, rest, inner=True).scores(training.X[folds == fold])
    return scores
