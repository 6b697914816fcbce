"""Selectors that do no choosing of their own."""

from typing import Any, Self

import numpy as np

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.errors import InputError
from strokerisk.names import name_key
from strokerisk.registry import Context
from strokerisk.select.selector import Selector
from strokerisk.solvers.solution import Solution
from strokerisk.tuning import Candidates


class GivenSelector(Selector):
    """Keeps ``columns``, or by default every feature."""

    def __init__(self, columns: Indices | None = None) -> None:
        self.columns = columns

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        return cls(*(named_columns(context, key) for key in context.settings))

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


class PublishedSelector(GivenSelector):
    """Keeps the features of a published model, whose coefficients are its ``solution_``."""

    def __init__(self, columns: Indices, coef: Floats) -> None:
        self.columns = columns
        self.coef = coef

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        given = {name_key(name): coef for name, coef in context.settings["coefficients"].items()}
        training, names = context.training, list(map(name_key, context.training.names))
        columns = np.flatnonzero(np.isin(names, list(given)))
        if not len(columns):
            raise InputError("No feature of cox.coefficients varies in one split's training rows.")
        return cls(columns, np.array([given.get(name, 0) for name in names]) * training.scale)

    def _select(self, X: Floats, y: Outcome, folds: Indices) -> None:
        super()._select(X, y, folds)
        self.solution_ = Solution(self.coef, 0.0, np.nan, np.nan, converged=True)
        self.setting_: dict[str, float] = {}


def named_columns(context: Context, key: str) -> Indices:
    """The features that come from the raw columns which a setting lists."""
    columns = context.training.columns_from(context.settings[key])
    if not len(columns):
        raise InputError(f"No column of {key} varies in one split's training rows.")
    return columns
