"""AUC and concordance, both with half credit for tied scores."""

import numpy as np
from numpy.typing import ArrayLike

from strokerisk.arrays import Floats, Indices, Mask, Outcome
from strokerisk.errors import InputError
from strokerisk.jit import kernel
from strokerisk.outcome import as_outcome, cases_and_non_cases


def auc(y: ArrayLike, score: ArrayLike) -> float:
    """The weighted chance that a case scores above a non-case."""
    outcome = as_outcome(y)
    return float(aucs(outcome, _checked(score, outcome)[None])[0])


def aucs(y: Outcome, scores: Floats) -> Floats:
    """The AUC of each row of ``scores``, which has a column per person."""
    cases, non_cases = cases_and_non_cases(y)
    weight = y["weight"]
    scores = np.ascontiguousarray(scores, dtype=float)
    order = np.ascontiguousarray(cases[np.argsort(scores[:, cases], axis=1)])
    wins = _weighted_wins(scores, weight.copy(), order, non_cases)
    return np.asarray(wins / (weight[cases].sum() * weight[non_cases].sum()))


def concordance(y: ArrayLike, score: ArrayLike) -> float:
    """Harrell's index: how often a case scores above someone known to have outlasted them.

    Follow-up is cut at the horizon, a competing event counts as censoring, and no one is weighted.
    """
    outcome = as_outcome(y, needs_time=True)
    ranks = np.unique(_checked(score, outcome), return_inverse=True)[1]
    latest_first = np.lexsort((outcome["case"], -outcome["followup"]))
    wins, pairs = _concordant_pairs(
        ranks[latest_first], outcome["followup"][latest_first], outcome["case"][latest_first]
    )
    if not pairs:
        raise InputError("Concordance needs a case and someone followed for longer.")
    return wins / pairs


def _checked(score: ArrayLike, y: Outcome) -> Floats:
    values = np.asarray(score, dtype=float)
    if values.shape != y.shape or np.isnan(values).any():
        raise InputError(f"score must hold one number for each of {len(y):,} people.")
    return values


@kernel
def _weighted_wins(scores: Floats, weight: Floats, order: Indices, non_cases: Indices) -> Floats:
    """Look up each non-case among the cases, which ``order`` lists from the lowest score up."""
    rows, cases = order.shape
    wins = np.zeros(rows)
    ranked = np.full(cases + 1, np.inf)
    above = np.zeros(cases + 1)
    above_tie = np.zeros(cases + 1)
    others, first = np.empty(len(non_cases)), np.empty(len(non_cases), np.uint32)
    other_weight = weight[non_cases]
    for row in range(rows):
        for i in range(cases - 1, -1, -1):
            ranked[i] = scores[row, order[row, i]]
            above[i] = above[i + 1] + weight[order[row, i]]
            above_tie[i] = above_tie[i + 1] if ranked[i] == ranked[i + 1] else above[i + 1]
        for i, person in enumerate(non_cases):
            others[i], first[i] = scores[row, np.uint64(person)], 0
        # One level of every binary search at a time, so that none waits for another.
        span = cases + 1
        while span > 1:
            half = np.uint32(span >> 1)
            probes = ranked[half - 1 :]
            for i in range(len(others)):
                first[i] += half * np.uint32(probes[first[i]] < others[i])
            span -= half
        total = 0.0
        for i, at in enumerate(first):
            tied = ranked[at] == others[i]
            total += other_weight[i] * (above[at] - tied * (above[at] - above_tie[at]) / 2)
        wins[row] = total
    return wins


@kernel
def _concordant_pairs(ranks: Indices, time: Floats, case: Mask) -> tuple[float, int]:
    """Walk back in time, keeping the ranks of those who lasted longer in a Fenwick tree."""
    tree = np.zeros(len(ranks) + 1, np.int64)
    wins, pairs, entered = 0.0, 0, 0
    for i in range(len(ranks)):
        if not case[i]:
            continue
        while time[entered] > time[i] or not case[entered]:
            node = ranks[entered] + 1
            while node < len(tree):
                tree[node] += 1
                node += node & -node
            entered += 1
        pairs += entered
        for node in (ranks[i], ranks[i] + 1):  # those below, then those below or tied
            while node > 0:
                wins += tree[node] / 2
                node -= node & -node
    return wins, pairs
