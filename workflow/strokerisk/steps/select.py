"""Fitting a selector on a split's training rows."""

from typing import Any

from strokerisk.steps.build import Step, build
from strokerisk.steps.split import Training


def select_split(step: Step, training: Training, needed: Any = None) -> Any:
    """All selectors share the split's inner folds."""
    return build(step, training, needed).fit(training.X, training.y, training.folds)
