"""What a cell means: a gap, a number or a text."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from strokerisk.errors import InputError, counted, first_few
from strokerisk.names import squeezed

# Not pandas' own list, which would take a level such as "None" for a gap.
BLANKS = ["", "NA", "N/A", "#N/A", "NaN", "NULL", "#NULL!", ".", "?"]
_BLANKS = {blank.casefold() for blank in BLANKS}
_TRUTHS = {"yes": "1", "y": "1", "true": "1", "no": "0", "n": "0", "false": "0"}
EITHER_MARK = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
"""A number whose one mark could be a decimal mark or a thousands separator."""
DECIMAL_POINT = re.compile(r"[+-]?(?:\d*\.(?:\d{1,2}|\d{4,})|(?:0?|\d{4,})\.\d{3})")
"""A number whose point can only be a decimal mark."""
CORRECT_OR_EXCLUDE = "Correct them, or list them under data.exclude."
_COMMA_NUMBER = re.compile(r"[+-]?(\d*|[1-9]\d{0,2}([. ']\d{3})+),\d+([eE][+-]?\d+)?")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{mark} ']\d{{3}})+([.,]\d+)?") for mark in ".,"
}


def as_text(value: Any) -> str:
    """2 and 2.0 are both "2", and true is "1"."""
    if isinstance(value, str):
        return value.strip()
    return str(int(value)) if float(value).is_integer() else repr(float(value))


def level_key(value: Any) -> str:
    """Equal for values that mean the same: 1, "1.0", true and "Yes"; "West" and "west"."""
    text = squeezed(as_text(value)).casefold()
    return _TRUTHS.get(text) or (
        as_text(float(text)) if re.fullmatch(r"[+-]?\d{1,15}(\.\d*)?", text) else text
    )


def has_decimal_comma(text: str) -> bool:
    return bool(_COMMA_NUMBER.fullmatch(text)) and not EITHER_MARK.fullmatch(text)


def tidied(column: pd.Series, decimal: str | None = None, keep_text: bool = False) -> pd.Series:
    """Floats if every cell is a number, a yes or no, or a gap; otherwise text without its padding.

    With no ``decimal`` mark known, "1,234" stays text, to be refused if the column is used.
    """
    if column.dtype.kind in "biuf" and not keep_text:
        return column.astype(float, copy=False)
    codes, distinct = pd.factorize(column)
    texts = [
        as_text(cell) if isinstance(cell, int | float | np.number) else squeezed(str(cell))
        for cell in distinct
    ]
    texts = [
        text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == '"' else text
        for text in texts
    ]
    cells = pd.Series(
        [np.nan if text.casefold() in _BLANKS else text for text in texts], dtype=object
    )
    if not keep_text:
        known = cells.dropna()
        if decimal is None and any(
            _GROUPED[","].fullmatch(text) and "," in text and not EITHER_MARK.fullmatch(text)
            for text in known
        ):
            decimal = "."
        if decimal == "," and any(map(DECIMAL_POINT.fullmatch, known)):
            decimal = None  # this column has points, so any comma in it is refused
        cells = cells.map(lambda text: _plain_number(text, decimal), na_action="ignore")
        cells = cells.astype(object)
        numbers = as_numbers(cells)
        if numbers.count() < len(known) and all(level_key(text) in ("0", "1") for text in known):
            numbers = as_numbers(cells.map(level_key, na_action="ignore"))
        cells = numbers if numbers.count() == len(known) else cells
    return pd.Series(np.append(cells.to_numpy(), np.nan)[codes], column.index, name=column.name)


def _plain_number(text: str, decimal: str | None) -> str:
    """A number with a point and no grouping; any other text as it is."""
    plain = text.replace("−", "-")
    if decimal and _GROUPED[group := "." if decimal == "," else ","].fullmatch(plain):
        return re.sub(f"[{group} ']", "", plain).replace(",", ".")
    if decimal == "," and _COMMA_NUMBER.fullmatch(plain):
        return plain.replace(",", ".")
    return plain if re.fullmatch(r"-[\d.eE+-]+", plain) else text


def as_numbers(column: pd.Series) -> pd.Series:
    """NaN where a cell is no number."""
    return column if column.dtype == float else pd.to_numeric(column, errors="coerce").astype(float)


def level_keys(column: pd.Series) -> pd.Series:
    """Each cell's ``level_key``, or NaN."""
    return column.map({cell: level_key(cell) for cell in column.dropna().unique()}).astype(object)


def holds(column: pd.Series, values: Iterable[Any]) -> pd.Series:
    """Where a cell means the same as one of the values."""
    keys = pd.Series([level_key(value) for value in values], dtype=object)
    if column.dtype == float:
        return column.isin(as_numbers(keys).dropna())
    return level_keys(column).isin(keys)


def refuse_rows(bad: pd.Series, problem: str, remedy: str) -> None:
    """Name the first few offending rows by the index, which holds their ids."""
    if bad.any():
        ids = first_few(bad.index[bad][:6])
        where = f"{bad.index.name} {ids}" if bad.index.name else f"{ids}, counting from 0"
        raise InputError(f"{problem} in {counted(int(bad.sum()), 'row')} ({where}). {remedy}")


def numbers_only(column: pd.Series, remedy: str) -> pd.Series:
    """The column as floats, refusing any cell that is neither a finite number nor blank."""
    numbers = as_numbers(column)
    if column.dtype == float and not np.isinf(column.to_numpy()).any():
        return numbers
    bad = column.notna() & ~np.isfinite(numbers)
    if bad.any():
        value = str(column[bad].iloc[0])
        problem = (
            f'"{column.name}" holds something other than a finite number, such as "{value[:40]}",'
        )
        if EITHER_MARK.fullmatch(value):
            problem = (
                f'"{column.name}" holds "{value}", whose comma could mark decimals or thousands,'
            )
            remedy = 'Set data.decimal to "," or ".".'
        elif has_decimal_comma(value):
            remedy = (
                f'If that is a decimal comma, set data.decimal to ",", and keep to one mark in '
                f"a column. {remedy}"
            )
        refuse_rows(bad, problem, remedy)
    return numbers
