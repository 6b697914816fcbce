"""Forward search with the SVM."""

from typing import Any, Self

import numpy as np

from strokerisk.arrays import Floats, Indices, Mask, Outcome
from strokerisk.errors import InputError, require_positive
from strokerisk.metrics.discrimination import aucs
from strokerisk.models.linear import cases_first
from strokerisk.registry import Context
from strokerisk.select.given import named_columns
from strokerisk.select.l1 import PATH_LENGTH, l1_path
from strokerisk.select.selector import Selector, best_first
from strokerisk.solvers.forward import Extensions
from strokerisk.solvers.losses import LogisticLoss
from strokerisk.tuning import Candidates


class ForwardSelector(Selector):
    """Adds the feature that most raises the SVM's cross-validated AUC, until none is left.

    ``ranking_`` is the order of addition, ``curve_`` the merit after each, and the best prefix is
    kept. That curve chose the features, so it flatters them.

    Args:
        columns: those to search; by default the first ``prefilter`` to enter the L1 logistic path.
        start: columns to begin with, which are always kept.
        caution: the merit is the folds' mean AUC less this many standard deviations.
        patience: stop after this many steps without a gain.
    """

    def __init__(
        self,
        alpha: float = 0.1,
        prefilter: int = 200,
        columns: Indices | None = None,
        start: Indices | tuple[int, ...] = (),
        caution: float = 0.0,
        patience: int | None = None,
        n_folds: int = 10,
        seed: int = 0,
    ) -> None:
        self.alpha = alpha
        self.prefilter = prefilter
        self.columns = columns
        self.start = start
        self.caution = caution
        self.patience = patience
        self.n_folds = n_folds
        self.seed = seed

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        columns = context.needed.ranking_[: context.settings["prefilter"]]
        start = (
            named_columns(context, "manual_features")
            if "manual_features" in context.settings
            else ()
        )
        return cls(context.settings["forward_alpha"], columns=columns, start=start, **options)

    def _select(self, X: Floats, y: Outcome, folds: Indices) -> None:
        require_positive(alpha=self.alpha, prefilter=self.prefilter)
        require_positive(caution=self.caution, or_zero=True)
        columns = np.union1d(self._searched(X, y), self.start).astype(np.int64)
        if not np.isin(columns, range(X.shape[1])).all():
            raise InputError(f"columns and start must lie between 0 and {X.shape[1] - 1}.")
        X, forced = X.take(columns, axis=1), np.isin(columns, self.start)
        searches = [FoldSearch(X, y, folds == fold, self.alpha) for fold in range(folds.max() + 1)]
        order, curve, kept = searches[0].extensions.order, [], 1
        for size in range(len(columns)):
            by_fold = [search.try_candidates() for search in searches]
            merit = np.mean(by_fold, axis=0) - self.caution * np.std(by_fold, axis=0)
            by_column = np.argsort(order[size:])
            # No merit is near 10, so the starting columns come first.
            best = int(by_column[best_first((merit + 10 * forced[order[size:]])[by_column])[0]])
            curve.append(merit[best])
            for search in searches:
                search.choose(best)
            if size < forced.sum() or curve[-1] > curve[kept - 1] + 1e-12:
                kept = size + 1
            elif size + 1 - kept == self.patience:
                break
        self.ranking_, self.curve_ = columns[order[: len(curve)]], np.array(curve)
        self.selected_ = self.ranking_[:kept]
        self.candidates_ = Candidates.fixed(self.selected_, folds)
        self.converged_ = all(search.extensions.converged for search in searches)

    def _searched(self, X: Floats, y: Outcome) -> Indices:
        if self.columns is not None:
            return self.columns
        if X.shape[1] <= self.prefilter:
            return np.arange(X.shape[1])
        path = l1_path(X, y, LogisticLoss(y), PATH_LENGTH, self.prefilter)
        return path.entry_order[: self.prefilter]


class FoldSearch:
    """The search as one fold sees it: fitted on the other folds, scored on this one."""

    def __init__(self, X: Floats, y: Outcome, held_out: Mask, alpha: float) -> None:
        among_training, cases = cases_first(y[~held_out])
        rows = np.flatnonzero(~held_out)[among_training]
        self.extensions = Extensions(X, rows, y["weight"][rows], cases, alpha)
        self._columns, self._y = (X[held_out] - self.extensions.centre).T.copy(), y[held_out]

    def try_candidates(self) -> Floats:
        """The held-out AUC with each remaining feature added."""
        self._coef = self.extensions.solve()
        chosen, candidates = np.split(
            self._columns[self.extensions.order], [self._coef.shape[1] - 1]
        )
        scores = self._coef[:, :-1] @ chosen + self._coef[:, -1:] * candidates
        # Single precision drops the rounding noise by which BLAS can tell equal rows apart.
        return aucs(self._y, scores.astype(np.float32))

    def choose(self, candidate: int) -> None:
        self.extensions.choose(candidate, self._coef[candidate])
