"""A table that has been read, and the limits on its size."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from strokerisk.arrays import Indices
from strokerisk.errors import InputError, did_you_mean, first_few
from strokerisk.names import name_key
from strokerisk.reading.cells import as_text, level_key, tidied

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 2_000_000, 20_000, 10**9


def check_size(rows: int, columns: int) -> None:
    sizes = {
        "rows": (rows, MOST_ROWS),
        "columns": (columns, MOST_COLUMNS),
        "cells": (rows * columns, MOST_CELLS),
    }
    for kind, (size, limit) in sizes.items():
        if size > limit:
            raise InputError(f"it has more than {limit:,} {kind}, which is the limit.")


def check_names(names: Iterable[str]) -> None:
    names = list(names)
    counts = Counter(map(name_key, names))
    if repeated := dict.fromkeys(name for name in names if counts[name_key(name)] > 1):
        raise InputError(
            f"more than one column is named {first_few(repeated)}. Rename all but one."
        )


@dataclass(frozen=True)
class Table:
    """Each column of ``frame`` holds floats or text, with NaN for a gap. Dates are text.

    Attributes:
        value_labels: by column, the label of each code's ``level_key``.
        missing_codes: by column, the values that the file itself declares missing, as SPSS can.
        empty_rows: how many were left out.
        withheld: by column, the gaps that the file marks as missing on purpose, such as Stata's .a.
    """

    file: str
    frame: pd.DataFrame
    labels: dict[str, str] = field(default_factory=dict)
    value_labels: dict[str, dict[str, str]] = field(default_factory=dict)
    withheld: dict[str, pd.Series] = field(default_factory=dict)
    missing_codes: dict[str, list[Any]] = field(default_factory=dict)
    empty_rows: int = 0

    @cached_property
    def _names(self) -> dict[str, str]:
        return {name_key(name): name for name in self.frame.columns}

    def __contains__(self, name: str) -> bool:
        return name_key(name) in self._names

    def __getitem__(self, name: str) -> pd.Series:
        return self.frame[self.spelling(name)]

    def spelling(self, name: str, key: str = "the study") -> str:
        """A column's name as the file has it. ``key`` says who is asking, should it be absent."""
        if name not in self:
            names = list(self.frame.columns)
            advice = did_you_mean(name, names) or f" Its columns are {first_few(names)}."
            if len(names) == 1:
                advice += " If it should have more, state its separator or header_row."
            raise InputError(
                f'{self.file} has no column "{name}", which {key} names.{advice}'
            ).about(self.file)
        return self._names[name_key(name)]

    def codes(self, name: str, values: Iterable[Any]) -> list[Any]:
        """The values, with each value label among them replaced by its codes."""
        labels = self.value_labels.get(self.spelling(name), {})
        codes: list[Any] = []
        for value in values:
            named = [
                code
                for code, label in labels.items()
                if isinstance(value, str) and name_key(label) == name_key(value)
            ]
            codes += named if named and as_text(value) not in labels else [value]
        return codes

    def with_frame(self, frame: pd.DataFrame) -> "Table":
        return replace(self, frame=frame)

    def take(self, rows: Indices, index: pd.Index) -> "Table":
        """A column at a time: pandas would first copy them all into one block."""
        columns = {name: column.to_numpy()[rows] for name, column in self.frame.items()}
        return self.with_frame(pd.DataFrame(columns, index, copy=False))

    def filled(self, fills: Mapping[str, Any]) -> "Table":
        """Give plain blanks their declared meaning, in those of the columns that it has."""
        frame = self.frame.copy(deep=False)
        for name, value in ((self.spelling(n), v) for n, v in fills.items() if n in self):
            blank = frame[name].isna()
            if name in self.withheld:
                blank &= ~self.withheld[name].reindex(frame.index)
            value = self.codes(name, [value])[0]
            value = (
                level_key(value)
                if frame[name].dtype == float and level_key(value) in ("0", "1")
                else value
            )
            was_text = frame[name].dtype == object
            frame[name] = tidied(frame[name].astype(object).mask(blank, value), keep_text=was_text)
        return self.with_frame(frame)
