"""Comparing a table's cells with the values that a study file gives."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from strokerisk.errors import InputError, counted, first_few


def as_text(value: Any) -> str:
    """A level's name: 2, 2.0 and "2" are the same level, and true is 1."""
    return value.strip() if isinstance(value, str) else f"{float(value):.15g}"


def as_numbers(column: pd.Series) -> pd.Series:
    """NaN where a cell is no number."""
    return pd.to_numeric(column, errors="coerce").astype(float)


def holds(column: pd.Series, values: Iterable[Any]) -> pd.Series:
    """Where a cell is one of the values, as a number or as text."""
    texts = pd.Series([as_text(value) for value in values], dtype=object)
    found = as_numbers(column).isin(as_numbers(texts).dropna())
    return found | column.isin(texts) if column.dtype == object else found


def refuse_rows(bad: pd.Series, problem: str, remedy: str) -> None:
    """Name the first few offending rows by the index, which holds their ids."""
    if bad.any():
        ids = first_few(bad.index[bad][:6])
        where = f"{bad.index.name} {ids}" if bad.index.name else f"{ids}, counting from 0"
        raise InputError(f"{problem} in {counted(int(bad.sum()), 'row')} ({where}). {remedy}")


def numbers_only(column: pd.Series, remedy: str) -> pd.Series:
    """The column as floats, refusing any cell that is neither a finite number nor blank."""
    numbers = as_numbers(column)
    bad = column.notna() & ~(numbers.abs() < float("inf"))
    if bad.any():
        problem = (
            f'"{column.name}" holds something other than a number, such as "{column[bad].iloc[0]}",'
        )
        refuse_rows(bad, problem, remedy)
    return numbers
