"""Fitting ``recommended`` on a split's training rows."""

import numpy as np

from strokerisk.metrics.discrimination import auc
from strokerisk.recommended.model import RecommendedModel
from strokerisk.steps.fit import Fit
from strokerisk.steps.split import Training
from strokerisk.tuning import Candidates


def fit_recommended(seed: int, training: Training) -> Fit:
    model, y = RecommendedModel(seed).fit(training.X, training.y), training.y
    scores, everything = model.decision_function(training.X), np.arange(training.X.shape[1])
    return Fit(
        model,
        Candidates.fixed(everything, training.folds),
        setting={},
        warnings=[]
        if model.converged_
        else ["a member of the stack stopped short of its tolerance"],
        train_auc=auc(y, scores),
        cv_auc=auc(y, model.out_of_fold_),
    ).with_threshold(y, scores)
