"""The training rows in each form that a member takes, made once for all members and folds."""

from functools import cached_property

import lightgbm
import numpy as np

from strokerisk.arrays import Floats, Indices, Mask, Outcome, in_parts
from strokerisk.folds import OutcomeFolds
from strokerisk.outcome import tally
from strokerisk.recommended.terms import Terms
from strokerisk.select.conservative import conservative_means
from strokerisk.select.selector import best_first
from strokerisk.solvers.design import Design
from strokerisk.solvers.fold_aucs import SortedColumns

_BINNING = {"max_bin": 63, "min_data_in_leaf": 20, "num_threads": 1, "verbosity": -1}


class Inputs:
    """What is shared depends on the features alone, so no fold's outcomes reach another's fit."""

    def __init__(self, terms: Terms, X: Floats, y: Outcome, seed: int) -> None:
        self.y, self.blocks, self._seed = y, terms.blocks(), seed
        parts = (terms.apply(X[rows]) for rows in in_parts(X.shape))
        self.design = Design.of_standardised(parts, len(X), len(terms.mean))
        self.tamed = np.empty(X.shape, np.float32)
        for rows in in_parts(X.shape):
            self.tamed[rows] = terms.tamed(X[rows])
        self.settings = _BINNING | {"seed": seed}
        """Those that LightGBM wants to be the same in binning and in boosting."""
        self._bins = lightgbm.Dataset(self.tamed, params=self.settings).construct()
        self._rankings: dict[bytes, Indices] = {}

    def binned(self, rows: Mask) -> lightgbm.Dataset:
        """The tamed features of some rows, with their gaps."""
        return self._bins.subset(np.flatnonzero(rows).tolist()).construct()

    def ranking(self, rows: Mask) -> Indices:
        """The design's columns of tamed features, by their conservative mean in some rows."""
        if (key := rows.tobytes()) not in self._rankings:
            y, division = self.y[rows], np.full((1, len(rows)), -1)
            fewest = min(tally(y))
            division[0, rows] = OutcomeFolds(min(5, fewest), self._seed).assign(y)
            scores = conservative_means(self._sorted, self.y, division)[0]
            self._rankings[key] = self.design.used[1:][self.blocks["tamed"]][best_first(scores)]
        return self._rankings[key]

    @cached_property
    def _sorted(self) -> SortedColumns:
        return SortedColumns(self.design.columns[1:][self.blocks["tamed"]].T)
