"""Times, given as numbers or as dates."""

import pandas as pd

from strokerisk.errors import InputError
from strokerisk.reading.cells import (
    CORRECT_OR_EXCLUDE,
    as_numbers,
    as_text,
    numbers_only,
    refuse_rows,
)

DAYS = {"days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}
_ORDERS = ["%d %m {Y}", "%m %d {Y}", "%d %b {Y}", "%d %B {Y}", "%b %d {Y}", "%B %d {Y}", "%d%b{Y}"]
_FORMATS = [
    "%Y %m %d",
    "%Y%m%d",
    "%Y %b %d",
    *(order.format(Y=year) for year in ("%Y", "%y") for order in _ORDERS),
    "%y %m %d",
]
_TIME_OF_DAY = r"(?i)[T :]+\d{1,2}:\d\d(:\d\d(\.\d+)?)?\s*([AP]M)?\s*(Z|[+-]\d\d:?\d\d)?$"


def looks_like_dates(column: pd.Series) -> bool:
    """Text that mostly reads as dates, or whole numbers that all have the form 20010403."""
    cells = column.dropna().iloc[:200]
    if cells.empty or (column.dtype == float and not cells.between(18000101, 22001231).all()):
        return False
    numeric = as_numbers(cells).notna().mean() > 0.5
    readings = _readings(cells, ["%Y%m%d"] if numeric else _FORMATS)
    share = max(dates.notna().mean() for dates in readings.values())
    return bool(share == 1 and cells.map(as_text).str.len().eq(8).all() if numeric else share > 0.5)


def times(
    columns: list[pd.Series], date_format: str | None, unit: str
) -> tuple[list[pd.Series], bool]:
    """Numbers as they are, or dates as ``unit``s since 1970; and whether they were dates.

    A date column is read in the one order that fits all its cells, or else all these columns'. The
    time of day is ignored.
    """
    dated = [looks_like_dates(column) for column in columns]
    if not any(dated) and not (date_format and any(column.dtype == object for column in columns)):
        return [numbers_only(column, CORRECT_OR_EXCLUDE) for column in columns], False
    for column, is_dated in zip(columns, dated, strict=True):
        if column.dtype == float and column.notna().any() and not is_dated:
            names = " and ".join(f'"{each.name}"' for each in columns)
            raise InputError(f"{names} must be all dates or all numbers.")
    fitting = [_fitting(column, date_format) for column in columns]
    shared = set.intersection(*map(set, fitting))
    days = []
    for column, readings in zip(columns, fitting, strict=True):
        first, *others = [dates for form, dates in readings.items() if form in shared or not shared]
        for other in others:
            if (differs := first.notna() & (first != other)).any():
                raise InputError(
                    f'"{column.name}" holds "{column[differs].iloc[0]}", which reads as two '
                    'different dates. Set data.date_format, such as "%d/%m/%Y" or "%m/%d/%Y".'
                )
        days.append((first - pd.Timestamp("1970-01-01")).dt.days / DAYS[unit])
    return days, True


def _fitting(column: pd.Series, date_format: str | None) -> dict[str, pd.Series]:
    """The readings that leave no cell out. ISO dates, as typed files give, never need a format."""
    readings = _readings(column, _FORMATS[:1] if date_format else _FORMATS)
    if date_format:
        try:
            stated = pd.to_datetime(
                column.map(as_text, na_action="ignore"), format=date_format, errors="coerce"
            )
        except ValueError as error:
            raise InputError(f"data.date_format is not a format: {error}.") from None
        readings = {date_format: stated.dt.normalize()} | (
            readings if stated.count() < column.count() else {}
        )
    best = max(readings.values(), key=pd.Series.count)
    bad = column.notna() & best.isna()
    if bad.any():
        problem = (
            f'"{column.name}" holds something unlike its other dates, such as '
            f'"{column[bad].iloc[0]}",'
        )
        refuse_rows(bad, problem, "Correct them, or set data.date_format.")
    return {form: dates for form, dates in readings.items() if dates.count() == column.count()}


def _readings(column: pd.Series, formats: list[str]) -> dict[str, pd.Series]:
    codes, distinct = pd.factorize(column)
    texts = pd.Series(map(as_text, distinct), dtype=object)
    texts = texts.str.replace(_TIME_OF_DAY, "", regex=True)
    texts = texts.str.replace(r"(?<=\d)(st|nd|rd|th)\b", "", regex=True)
    texts = texts.str.replace(r"[-/., ]+", " ", regex=True)
    readings = {}
    for form in formats:
        usable = texts.where(texts.str.len() == 8) if form == "%Y%m%d" else texts
        dates = pd.to_datetime(usable.str.strip(), format=form, errors="coerce")
        readings[form] = dates.reindex(codes).set_axis(column.index)
    return readings
