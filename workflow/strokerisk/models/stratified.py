"""Cox's model with a baseline hazard for each stratum."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.errors import InputError
from strokerisk.models.cox import HazardModel
from strokerisk.models.linear import Setting
from strokerisk.outcome import cases_and_non_cases
from strokerisk.registry import Context
from strokerisk.solvers.losses import CoxLoss
from strokerisk.solvers.solution import Mapped

MOST_STRATA = 50


class Baselines(NamedTuple):
    """Each stratum's values in the leading columns, and its log Λ₀(horizon); last, the pooled."""

    strata: Floats
    log_baseline: Floats

    def apply(self, X: Floats) -> Floats:
        """Put each row's log baseline in place of the columns that name its stratum."""
        width = self.strata.shape[1]
        matches: Any = np.isclose(X[:, None, :width], self.strata, rtol=1e-12).all(axis=2)
        stratum = np.where(matches.any(axis=1), matches.argmax(axis=1), -1)
        return np.column_stack([self.log_baseline[stratum], X[:, width:]])


class StratifiedCoxModel(HazardModel):
    """The first ``strata_columns`` columns name each row's stratum, and the rest are the features.

    The score is log Λ₀(horizon) of the stratum + xβ, since xβ alone does not compare across strata.
    A stratum without a case counts as having half of one; one unseen in training takes the pooled
    baseline. Ties are Breslow's.
    """

    def __init__(self, ridge: float = 0.01, strata_columns: int = 1) -> None:
        self.ridge = ridge
        self.strata_columns = strata_columns

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        columns = context.training.columns_from([context.settings["strata"]])
        model = cls(strata_columns=len(columns))
        model.required = columns
        return model

    def fit_grid(self, X: Floats, y: Outcome, grid: Sequence[Setting]) -> list[Mapped]:
        cases_and_non_cases(y)
        names, features = np.split(X, [self.strata_columns], axis=1)
        levels, strata = strata_of(names)
        if not features.size:
            features = np.zeros((len(X), 1))
        # Only differences within a stratum bear on the coefficients.
        within, fits = features - features[np.unique(strata, return_index=True)[1][strata]], []
        for solution in self._ridge_path(within, CoxLoss(y, strata=strata), grid):
            hazard = np.exp(features @ solution.coef)
            coef = solution.coef[: X.shape[1] - names.shape[1]]
            members = [strata == stratum for stratum in range(len(levels))] + [strata >= 0]
            baselines = Baselines(
                levels, np.log([_breslow(y[rows], hazard[rows]) for rows in members])
            )
            linear = solution._replace(coef=np.append(1, coef), intercept=0.0)
            fits.append(Mapped(baselines, linear, np.append(np.full(names.shape[1], np.nan), coef)))
        return fits


def strata_of(columns: Floats) -> tuple[Floats, Indices]:
    """The distinct rows, and each row's number among them."""
    levels, strata = np.unique(columns, axis=0, return_inverse=True)
    if len(levels) > MOST_STRATA:
        raise InputError(
            f"cox.strata gives {len(levels):,} strata, and the limit is {MOST_STRATA}. Name a "
            "column with a few levels."
        )
    return levels, strata


def _breslow(y: Outcome, hazard: Floats) -> float:
    """The cumulative baseline hazard at the horizon."""
    if not y["case"].any():
        return 0.5 / hazard.sum()
    order = np.argsort(y["followup"])
    at_risk = np.cumsum(hazard[order][::-1])[::-1]
    return np.sum(1 / at_risk[np.searchsorted(y["followup"][order], y["followup"][y["case"]])])
