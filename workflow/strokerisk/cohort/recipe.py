"""How raw columns become features: learnt once from the cohort, and applied to any table."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats
from strokerisk.cohort.cells import as_numbers, as_text, holds, numbers_only
from strokerisk.errors import InputError

MOST_LEVELS = 100
_NOT_A_NUMBER = (
    "Correct it, or list it under data.missing_codes or the column under data.categorical."
)


class Column(NamedTuple):
    """One raw column's recipe. A nominal column has ``levels``, and an indicator for each."""

    name: str
    label: str
    fill: Any = None
    missing_codes: list[Any] | None = None
    levels: list[str] | None = None

    @property
    def features(self) -> list[tuple[str, str]]:
        """The name and the label of each feature that it gives."""
        if self.levels is None:
            return [(self.name, self.label)]
        return [(f"{self.name}={level}", f"{self.label}: {level}") for level in self.levels]

    def cells(self, raw: pd.Series) -> pd.Series:
        """Blanks filled, and then missing codes blanked."""
        if self.fill is not None:
            fill = as_text(self.fill) if raw.dtype == object else self.fill
            raw = raw.where(raw.notna(), float(fill) if isinstance(fill, bool) else fill)
        return raw.mask(holds(raw, self.missing_codes)) if self.missing_codes else raw

    def apply(self, raw: pd.Series) -> Floats:
        """A column for each feature, with NaN for a gap."""
        cells = self.cells(raw)
        if self.levels is None:
            return np.asarray(numbers_only(cells, _NOT_A_NUMBER))[:, None]
        indicators = np.asarray(cells.map(as_text, na_action="ignore"))[:, None] == np.array(
            self.levels, object
        )
        return np.where(np.asarray(cells.isna())[:, None], np.nan, indicators)


def learn(column: Column, raw: pd.Series, categorical: bool, max_missing: float) -> Column | str:
    """The column with its levels, if it is nominal; or the reason for dropping it."""
    cells = column.cells(raw).dropna()
    if (len(raw) - len(cells)) / len(raw) > max_missing:
        return f"more than {max_missing:.0%} missing"
    if cells.nunique() < 2:
        return "constant"
    # One number among text is enough to make it a numeric column, whose text is then refused.
    if not categorical and (cells.dtype != object or as_numbers(cells).notna().any()):
        return column
    levels = sorted({as_text(level) for level in cells.unique()})
    if not categorical and len(levels) > min(MOST_LEVELS, max(len(cells) // 2, 10)):
        raise InputError(
            f'"{column.name}" holds {len(levels):,} different texts, such as "{levels[0]}". '
            "List it under data.drop, or under data.categorical if they really are categories."
        )
    return column._replace(levels=levels[1:] if len(levels) == 2 else levels)
