"""Selectors that do no choosing of their own."""

from typing import Any, Self

import numpy as np

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.errors import InputError
from strokerisk.registry import Context
from strokerisk.select.selector import Selector
from strokerisk.tuning import Candidates


class GivenSelector(Selector):
    """Keeps ``columns``, or by default every feature."""

    def __init__(self, columns: Indices | None = None) -> None:
        self.columns = columns

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        return cls(hand_picked(context) if context.settings else None)

    def _select(self, X: Floats, y: Outcome, folds: Indices) -> None:
        columns = np.arange(X.shape[1]) if self.columns is None else self.columns
        self.ranking_ = self.selected_ = columns
        self.candidates_ = Candidates.fixed(columns, folds)


class ReusedSelector(Selector):
    """Keeps the features that another method's fit settled on."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        return cls(context.needed.features)

    def _select(self, X: Floats, y: Outcome, folds: Indices) -> None:
        self.ranking_ = self.selected_ = self.candidates.columns
        self.candidates_ = self.candidates


def hand_picked(context: Context) -> Indices:
    """The features that come from the study's ``manual_features``."""
    columns = np.flatnonzero(np.isin(context.sources, context.settings["manual_features"]))
    if not len(columns):
        raise InputError("No column of manual_features varies in one split's training rows.")
    return columns
