"""L1 pruning before conservative mean, as the paper proposes for correlated features."""

from typing import Any, Self

import numpy as np

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.registry import Context
from strokerisk.select.conservative import ConservativeMeanSelector
from strokerisk.select.selector import Selector
from strokerisk.tuning import Candidates


class PrunedSelector(Selector):
    """Ranks by conservative mean only the ``survivors`` of an L1 selection on the same folds."""

    def __init__(self, survivors: Candidates, seed: int = 0) -> None:
        self.survivors = survivors
        self.seed = seed

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        return cls(context.needed.candidates_, **context.settings)

    def _select(self, X: Floats, y: Outcome, folds: Indices) -> None:
        ranked = ConservativeMeanSelector(seed=self.seed).fit(X, y, folds).candidates_
        rankings, survivors = ([each.columns, *each.by_fold] for each in (ranked, self.survivors))
        self.ranking_, *by_fold = (
            ranking[np.isin(ranking, kept)]
            for ranking, kept in zip(rankings, survivors, strict=True)
        )
        self.selected_ = self.ranking_
        self.candidates_ = Candidates(self.ranking_, by_fold, nested=True)
