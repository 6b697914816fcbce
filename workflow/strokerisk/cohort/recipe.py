"""How raw columns become features: learnt once from the cohort, and applied to any table."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats
from strokerisk.errors import InputError
from strokerisk.reading.cells import as_numbers, as_text, holds, level_key, level_keys, numbers_only
from strokerisk.reading.dates import looks_like_dates

MOST_LEVELS = 100
_NOT_A_NUMBER = (
    "Correct it, or list it under data.missing_codes or the column under data.categorical."
)
_MEASUREMENT = r"^[<>≤≥~=$€£+\- ]*\d[\d.,' ]*(?P<unit>\D{0,20}\d?)$"


class Column(NamedTuple):
    """One raw column's recipe.

    Attributes:
        levels: of a nominal column, each with its label. Each has an indicator.
        baseline: the level that needs no indicator, where there are just two.
        value_labels: what its file calls each code.
    """

    name: str
    label: str
    fill: Any = None
    missing_codes: list[Any] | None = None
    levels: dict[str, str] | None = None
    baseline: str | None = None
    value_labels: dict[str, str] | None = None

    @property
    def features(self) -> list[tuple[str, str]]:
        """The name and the label of each feature that it gives."""
        if self.levels is None:
            return [(self.name, self.label)]
        return [
            (f"{self.name}={level}", f"{self.label}: {text}") for level, text in self.levels.items()
        ]

    def cells(self, raw: pd.Series) -> pd.Series:
        """With the missing codes blanked."""
        return raw.mask(holds(raw, self.missing_codes)) if self.missing_codes else raw

    def encode(self, cells: pd.Series) -> Floats:
        """A row for each feature, with NaN for a gap. A level without an indicator gives zeros."""
        if self.levels is None:
            return numbers_only(cells, _NOT_A_NUMBER).to_numpy()[None]
        position = pd.Index(map(level_key, self.levels)).get_indexer(level_keys(cells))
        return np.where(
            cells.isna().to_numpy(), np.nan, position == np.arange(len(self.levels))[:, None]
        )

    def other_levels(self, cells: pd.Series) -> int:
        """How many people have a level that is neither indicated nor the baseline."""
        if self.levels is None:
            return 0
        known = [*self.levels, *filter(None, [self.baseline])]
        return int((cells.notna() & ~holds(cells, known)).sum())


def learn(
    column: Column,
    cells: pd.Series,
    value_labels: dict[str, str] | None,
    max_missing: float,
    min_count: int,
) -> Column | str:
    """The column with its levels, if it is nominal; or the reason for dropping it.

    ``value_labels`` is None unless the study declares the column categorical.
    """
    values = cells.to_numpy()
    if np.count_nonzero(pd.isna(values)) / len(values) > max_missing:
        return f"more than {max_missing:.0%} missing"
    if cells.dtype == float and not np.fmax.reduce(values) > np.fmin.reduce(values):
        return "constant"
    if value_labels is None and (cells.dtype == float or not _is_nominal(cells.dropna())):
        return column
    spellings = {
        level_key(cell): as_text(cell) for cell in sorted(cells.dropna().unique(), reverse=True)
    }
    counts = level_keys(cells).value_counts()
    if len(counts) < 2:
        return "constant"
    # A level that few people have cannot be learnt from, and its name could point to them.
    keys = sorted(
        counts.index[counts >= min_count],
        key=lambda key: (as_numbers(pd.Series([key])).fillna(np.inf)[0], key),
    )
    if not keys:
        return f"made of levels that fewer than {min_count} people have"
    baseline = spellings[keys.pop(0)] if len(keys) == len(counts) == 2 else None
    labels = value_labels or {}
    repeats = Counter(labels.values())
    levels = {
        spellings[key]: spellings[key]
        if key not in labels
        else labels[key] + f" ({key})" * (repeats[labels[key]] > 1)
        for key in keys
    }
    return column._replace(levels=levels, baseline=baseline)


def _is_nominal(texts: pd.Series) -> bool:
    """Whether a text column holds categories. If it holds numbers, ``encode`` refuses its text."""
    distinct = pd.Series(texts.unique(), dtype=object)
    if texts.empty:
        return True
    if looks_like_dates(texts):
        raise InputError(
            f'"{texts.name}" holds dates, such as "{texts.iloc[0]}". List it under data.drop.'
        )
    units = distinct.str.extract(_MEASUREMENT)["unit"].value_counts()
    if as_numbers(distinct).notna().any() or (len(units) and units.max() > len(distinct) / 2):
        return False
    if len(distinct) > min(MOST_LEVELS, max(len(texts) // 2, 10)):
        raise InputError(
            f'"{texts.name}" holds free text: {len(distinct):,} different values, such as '
            f'"{distinct[0][:40]}". List it under data.drop, or under data.categorical if they '
            f"are categories."
        )
    return True
