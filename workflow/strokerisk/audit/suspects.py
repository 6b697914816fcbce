"""Columns that deserve a second look. Nothing here changes the data."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats, Mask, Outcome, packed

_CODES = [digit * (10**length - 1) // 9 for length in range(1, 7) for digit in (7, 8, 9)]
_CODES += [10**length - less for length in range(2, 7) for less in (2, 3)]  # 97, 98, 997, …
_NEGATIVE_CODES = [-1, -2, -3, -4, -5, -6, -7, -8, -9, -77, -88, -99, -999, -9999]


class Skip(NamedTuple):
    """``column`` is blank whenever ``gate`` is ``answer``, and seldom otherwise."""

    column: str
    gate: str
    answer: float
    people: int


def suspected_codes(values: Floats) -> list[int]:
    """The likes of 9, 99 and −1, where they stand well apart from the rest of a column."""
    if not (np.fmax.reduce(values) in _CODES or np.fmin.reduce(values) in _NEGATIVE_CODES):
        return []
    distinct = np.unique(values[~np.isnan(values)])
    low, high = 0, len(distinct)
    while low < high and distinct[low] in _NEGATIVE_CODES:
        low += 1
    # A few negative numbers just below zero are the ordinary end of a scale.
    codes = (
        list(distinct[:low]) if high - low > 1 and (distinct[low] > 0 or distinct[0] < -2) else []
    )
    while high - low > 2 and distinct[high - 1] in _CODES:
        high -= 1
        rest = distinct[low:high]
        if distinct[high] - rest[-1] > max(1.5 * np.diff(rest).max(), 0.15 * np.ptp(rest)):
            codes += [code for code in distinct[high:] if code not in codes]
    return sorted(map(int, codes))


def skipped_questions(table: pd.DataFrame) -> Iterator[Skip]:
    """For each column with gaps, the answer to another question that best explains them."""
    gaps = table.isna()
    gaps = gaps.loc[:, gaps.sum().between(max(20, 0.05 * len(table)), len(table) - 20)]
    answers = [
        (name, answer)
        for name, column in table.items()
        if len(levels := column.dropna().unique()) in (2, 3)
        for answer in levels
    ]
    if not answers:
        return
    # A bit for each person: whether they gave the answer, or left the column blank.
    given = np.array([packed(table[name].to_numpy() == answer) for name, answer in answers])
    sizes = np.bitwise_count(given).sum(axis=-1)
    for name, column in gaps.items():
        blank = column.to_numpy()
        near = np.flatnonzero((sizes >= 0.7 * blank.sum()) & (0.99 * sizes <= blank.sum()))
        both = np.bitwise_count(given[near] & packed(blank)).sum(axis=1)
        explained = both * (both >= 0.99 * sizes[near]) / blank.sum()
        if explained.max(initial=0) >= 0.7:
            gate, answer = answers[near[best := explained.argmax()]]
            yield Skip(name, gate, answer, int(both[best]))


def outcome_lookalikes(table: pd.DataFrame, y: Outcome, event: Mask) -> Iterator[tuple[str, str]]:
    """Each column that tracks the outcome more closely than a baseline value should, and how."""
    time_ranks, case = _ranks(y["time"]), y["case"]
    for name, column in table.items():
        seen = column.notna().to_numpy()
        ranks, cases, events = _ranks(column.to_numpy()[seen]), case[seen], event[seen]
        if abs(seen[case].mean() - seen[~case].mean()) > 0.6:
            yield name, "whether it is recorded depends on the outcome"
        elif min(cases.sum(), (~cases).sum()) < 10 or not np.ptp(ranks):
            continue
        elif abs(auc := (ranks[cases].mean() - ranks[~cases].mean()) / len(ranks)) > 0.38:
            yield name, f"alone it has an AUC of {0.5 + abs(auc):.2f}"
        elif (
            len(ranks) >= 50
            and np.ptp(time_ranks[seen])
            and abs(r := np.corrcoef(ranks, time_ranks[seen])[0, 1]) > 0.7
        ):
            yield name, f"its rank correlation with follow-up time is {r:.2f}"
        elif len(levels := np.unique(ranks)) == 2:
            for held in ranks == levels[:, None]:
                # Each is judged by how unlikely it would be if the level were merely common.
                if held[cases].all() and held.mean() < 0.75 and held.mean() ** cases.sum() < 1e-8:
                    yield name, "every case has the same value"
                    break
                if events[held].all() and events.mean() ** held.sum() < 1e-8:
                    yield name, "everyone with one of its values had the event"
                    break


def _ranks(values: Floats) -> Floats:
    """Ties share their mean rank. Only the distinct values are sorted, and they are often few."""
    codes = pd.factorize(values, sort=True)[0]
    counts = np.bincount(codes)
    return (np.cumsum(counts) - (counts - 1) / 2)[codes]
