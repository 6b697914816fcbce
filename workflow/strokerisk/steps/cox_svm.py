"""The Cox-SVM: an SVM whose inputs are the log hazards of one Cox model per visit."""

from typing import NamedTuple

import numpy as np

from strokerisk.arrays import Floats, spread_or_one
from strokerisk.select.given import GivenSelector
from strokerisk.steps.build import Step
from strokerisk.steps.fit import Fit, fit_split
from strokerisk.steps.split import Training


class CoxSVM(NamedTuple):
    """``parts`` names the visits' methods; ``mean`` and ``scale`` standardise their scores."""

    parts: list[str]
    mean: Floats
    scale: Floats
    fit: Fit

    def prepare(self, scores: dict[str, Floats]) -> Floats:
        return (np.column_stack([scores[part] for part in self.parts]) - self.mean) / self.scale


def fit_cox_svm(step: Step, training: Training, hazards: dict[str, Floats]) -> CoxSVM:
    """``hazards`` must be out of fold, or the SVM would trust the visit that overfits the most."""
    X = np.column_stack(list(hazards.values()))
    mean, scale = X.mean(axis=0), spread_or_one(X)
    stacked = training._replace(X=(X - mean) / scale, names=list(hazards), sources=list(hazards))
    everything = GivenSelector().fit(stacked.X, stacked.y, stacked.folds)
    return CoxSVM(list(hazards), mean, scale, fit_split(step, stacked, everything))
