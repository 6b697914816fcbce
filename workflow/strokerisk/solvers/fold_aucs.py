"""Every feature's AUC in every fold, from one sort of each column."""

import numpy as np

from strokerisk.arrays import Floats, Indices, Mask, Outcome, in_parts
from strokerisk.errors import InputError
from strokerisk.jit import kernel


class SortedColumns:
    """A matrix's columns, sorted once for any number of outcomes and divisions into folds."""

    def __init__(self, X: Floats) -> None:
        self._order, self._rises = np.empty(X.T.shape, np.uint32), np.ones(X.T.shape, bool)
        for part in in_parts(X.T.shape, cells=2**21):
            columns = np.ascontiguousarray(X.T[part])
            self._order[part] = np.argsort(columns, axis=1)
            _mark_rises(columns, self._order[part], self._rises[part])

    def signed_aucs(self, y: Outcome, divisions: Indices) -> Floats:
        """Algorithm 1's s: each fold's AUC, with the feature's sign taken from the other folds.

        ``divisions`` has a row for each division into folds, giving each person's fold number, or
        −1 for someone left out. The result is indexed by feature, division and fold.
        """
        folds = int(divisions.max()) + 1
        case, weight = y["case"].copy(), y["weight"].copy()
        cases, non_cases = (
            np.array([np.bincount(row + 1, weight * kind, folds + 1)[1:] for row in divisions])
            for kind in (case, ~case)
        )
        if folds < 2 or not (cases.all() and non_cases.all()):
            raise InputError("It takes two folds or more, each with a case and a non-case.")
        # Those left out go to a spare last fold, so that the kernel needs no branch for them.
        labels = np.ascontiguousarray(
            np.where(divisions < 0, folds, divisions).T, dtype=np.min_scalar_type(folds)
        )
        within, outside = _count_wins(self._order, self._rises, case, weight, labels, folds)
        within /= cases * non_cases
        outside /= (cases.sum(1)[:, None] - cases) * (non_cases.sum(1)[:, None] - non_cases)
        # An AUC of exactly one half keeps its sign, whatever rounding the weights have caused.
        return np.where(outside >= 0.5 - 1e-12, within, 1 - within)


@kernel
def _mark_rises(columns: Floats, order: Indices, rises: Mask) -> None:
    """Whether the next value in order is higher."""
    for j in range(len(columns)):
        for i in range(columns.shape[1] - 1):
            rises[j, i] = columns[j, order[j, i]] != columns[j, order[j, i + 1]]


@kernel
def _count_wins(
    order: Indices, rises: Mask, case: Mask, weight: Floats, labels: Indices, folds: int
) -> tuple[Floats, Floats]:
    """The weight of pairs that the case wins: within each fold, and among all the other folds."""
    features, people = order.shape
    divisions = labels.shape[1]
    within = np.zeros((features, divisions, folds))
    outside = np.zeros((features, divisions, folds))
    below = np.zeros((divisions, folds + 1))  # the weight of the non-cases passed so far
    wins = np.zeros((divisions, folds + 1, folds + 1))  # by the case's fold, then the non-case's
    tied_cases = np.empty(people, np.int64)
    for j in range(features):
        below[:], wins[:] = 0, 0
        # A case is credited with half of what lies below its tie, and half of what lies below the
        # next value; together that gives the tie itself half credit.
        start = 0
        while start < people:
            end, tied = start, 0
            while end == start or not rises[j, end - 1]:
                if case[order[j, end]]:
                    tied_cases[tied] = order[j, end]
                    tied += 1
                end += 1
            for half in range(2):
                for i in range(tied):
                    person = tied_cases[i]
                    share = weight[person] / 2
                    for d in range(divisions):
                        own = np.uint32(labels[person, d])
                        for fold in range(folds):
                            wins[d, own, fold] += share * below[d, fold]
                for position in range(start, start if half else end):
                    person = order[j, position]
                    share = 0.0 if case[person] else weight[person]
                    for d in range(divisions):
                        below[d, np.uint32(labels[person, d])] += share
            start = end
        for d in range(divisions):
            total = 0.0
            for a in range(folds):
                within[j, d, a] = wins[d, a, a]
                for b in range(folds):
                    total += wins[d, a, b]
                    outside[j, d, a] -= wins[d, a, b] + wins[d, b, a]
            for a in range(folds):
                outside[j, d, a] += total + wins[d, a, a]
    return within, outside
