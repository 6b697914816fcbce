"""Columns that sort or score people without being fitted on: subgroups, splits, existing scores."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats, Mask
from strokerisk.cohort.clean import Cleaned
from strokerisk.cohort.people import meeting
from strokerisk.errors import InputError
from strokerisk.reading.cells import as_text, level_key, level_keys, numbers_only

MOST_SUBGROUPS = 12


def existing_scores(cleaned: Cleaned, names: list[str], min_count: int) -> dict[str, Floats]:
    cells = {name: cleaned.codebook.cells(cleaned.table, name) for name in names}
    return {
        name: numbers_only(each, "A score must be a number.").to_numpy()
        for name, each in cells.items()
    }


def tested_rows(cleaned: Cleaned, evaluation: dict[str, Any], min_count: int) -> dict[str, Mask]:
    """For each entry of ``evaluation.test``, the people whom its split tests."""
    rules = [each if isinstance(each, dict) else {"values": [each]} for each in evaluation["test"]]
    return {
        str(number): meeting(
            cleaned.table,
            rule | {"column": evaluation["column"]},
            cleaned.codebook,
            "evaluation.test",
        ).to_numpy()
        for number, rule in enumerate(rules)
    }


def subgroups(cleaned: Cleaned, declared: list[Any], min_count: int) -> dict[str, Mask]:
    """Each subgroup's members, by its label. A level that too few people have is left out."""
    groups: dict[str, Mask] = {}
    for entry in (each if isinstance(each, dict) else {"column": each} for each in declared):
        column = cleaned.codebook.column(cleaned.table, entry["column"])
        cells = column.cells(cleaned.table[column.name])
        if "cuts" in entry:
            numbers = numbers_only(cells, "A column with cuts must hold numbers.")
            limits = pairwise([-np.inf, *sorted(entry["cuts"]), np.inf])
            levels = {_range(low, high): numbers.between(low, high, "left") for low, high in limits}
        else:
            levels = _levels(cells, cleaned.table.value_labels.get(column.name, {}))
        groups |= {
            f"{column.label}: {name}": rows.to_numpy()
            for name, rows in levels.items()
            if rows.sum() >= min_count
        }
    return groups


def _levels(cells: pd.Series, labels: dict[str, str]) -> dict[str, pd.Series]:
    names = {level_key(cell): as_text(cell) for cell in sorted(cells.dropna().unique())}
    if len(names) > MOST_SUBGROUPS:
        raise InputError(
            f'clinical.subgroups names "{cells.name}", which has {len(names):,} values. Give it '
            f"cuts, as in {{column: {cells.name}, cuts: [65]}}."
        )
    keys = level_keys(cells)
    return {
        f"{labels[key]} ({name})" if key in labels else name: keys == key
        for key, name in names.items()
    }


def _range(low: float, high: float) -> str:
    if np.isinf(low):
        return f"under {high:g}"
    return f"{low:g} or more" if np.isinf(high) else f"{low:g} to under {high:g}"


READERS: dict[str, Callable[[Cleaned, Any, int], dict[str, Floats]]] = {
    "scores": existing_scores,
    "test": tested_rows,
    "subgroups": subgroups,
}
