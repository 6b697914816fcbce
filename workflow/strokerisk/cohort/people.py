"""Who is in the cohort, and how their follow-up ended."""

from typing import Any

import numpy as np
import pandas as pd

from strokerisk.cohort.cells import as_numbers, holds, numbers_only, refuse_rows
from strokerisk.errors import InputError, first_few

_CORRECT_OR_EXCLUDE = "Correct them, or list them under data.exclude."


def excluded(column: pd.Series, rule: dict[str, Any], missing_codes: list[Any]) -> pd.Series:
    """The rows that one entry of ``data.exclude`` leaves out."""
    leave = holds(column, rule.get("values", []))
    known = column.mask(holds(column, missing_codes))
    if rule.get("missing"):
        leave |= known.isna()
    if "below" in rule or "above" in rule:
        numbers = numbers_only(known.mask(leave), "Correct them, or list them under values.")
        leave |= (numbers < rule.get("below", -np.inf)) | (numbers > rule.get("above", np.inf))
    return leave


def by_id(table: pd.DataFrame, id_column: str | None) -> pd.DataFrame:
    """Indexed by id and in its order, so that the file's own order changes nothing."""
    if id_column is None:
        return table
    ids = table[id_column]
    refuse_rows(ids.isna(), f'"{id_column}" is missing', _CORRECT_OR_EXCLUDE)
    if ids.duplicated().any():
        repeated = first_few(ids[ids.duplicated()].unique()[:6])
        raise InputError(
            f'"{id_column}" repeats ({repeated}). Keep one row per person; see data.exclude.'
        )
    order = np.lexsort((ids.to_numpy(str), as_numbers(ids).to_numpy()))
    return table.iloc[order].set_index(id_column, drop=False)


def follow_up(table: pd.DataFrame, outcome: dict[str, Any]) -> pd.DataFrame:
    """Each person's ``time``, ``event`` and ``competing``."""

    def known(name: str, needed: pd.Series | bool = True) -> pd.Series:
        refuse_rows(table[name].isna() & needed, f'"{name}" is missing', _CORRECT_OR_EXCLUDE)
        return table[name]

    def times(name: str) -> pd.Series:
        return numbers_only(known(name), _CORRECT_OR_EXCLUDE)

    given = outcome["time"]
    if isinstance(given, str):
        time, problem = times(given), f'"{given}" is negative'
    else:
        time = times(given["to"]) - times(given["from"])
        problem = f'"{given["to"]}" is before "{given["from"]}"'
    refuse_rows(time < 0, problem, _CORRECT_OR_EXCLUDE)
    event = holds(known(outcome["event"]["column"]), outcome["event"]["values"])
    competing = event & False
    if rule := outcome.get("competing"):
        competing = holds(known(rule["column"], needed=~event), rule["values"]) & ~event
    return pd.DataFrame({"time": time, "event": event, "competing": competing})
