"""Filling and standardising a split's features."""

from copy import copy
from typing import Any, NamedTuple

from strokerisk.arrays import Floats, spread_or_one
from strokerisk.impute.imputer import Imputer
from strokerisk.steps.build import Step, build
from strokerisk.steps.split import Training


class Preparation(NamedTuple):
    """All learnt from the training rows."""

    imputer: Imputer
    mean: Floats
    scale: Floats

    def apply(self, X: Floats) -> Floats:
        return self.standardise(self.imputer.transform(X))

    def standardise(self, filled: Floats) -> Floats:
        """In place."""
        filled -= self.mean
        filled /= self.scale
        return filled


def impute_split(
    step: Step, training: Training, needed: Any = None
) -> tuple[Preparation, Training]:
    if isinstance(needed, Preparation):  # the same imputer, which differs only in its rounding
        imputer = copy(needed.imputer).set_params(**step["options"])
    else:
        imputer = build(step, training, needed).fit(training.X)
    filled = imputer.transform(training.X)
    scale = spread_or_one(filled)
    preparation = Preparation(imputer, filled.mean(axis=0), scale)
    return preparation, training._replace(X=preparation.standardise(filled), scale=scale)
