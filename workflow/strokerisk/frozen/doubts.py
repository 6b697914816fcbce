"""Signs that a column does not mean in a new table what it meant in training."""

from typing import NamedTuple

import pandas as pd

from strokerisk.cohort.recipe import Column
from strokerisk.errors import counted, first_few
from strokerisk.names import name_key
from strokerisk.reading.cells import as_numbers, as_text


class Doubt(NamedTuple):
    """What follows the column's name in a warning. A ``rare`` one is of 1% of the values
    at most.
    """

    text: str
    rare: bool = False


def doubt_of(
    column: Column,
    cells: pd.Series,
    labels: dict[str, str],
    limits: list[float] | None,
    usual: list[float],
) -> Doubt | None:
    """``limits`` and ``usual`` are a numeric column's range and values in training."""
    for code, label in (column.value_labels or {}).items():
        if name_key(labels.get(code, label)) != name_key(label):
            return Doubt(
                f'calls {code} "{labels[code]}", which in training was "{label}". Check its coding.'
            )
    known = cells.dropna()
    if known.empty:
        return Doubt("is missing for everyone, and was imputed.") if len(cells) > 20 else None
    if column.levels is None:
        return _strays(as_numbers(known), limits, usual) if limits else None
    if people := column.other_levels(cells):
        return Doubt(f"has a level that the model does not know in {counted(people, 'row')}.")
    return None


def _strays(values: pd.Series, limits: list[float], usual: list[float]) -> Doubt | None:
    """A few values a whole range away are slips. Most values off the range is another unit."""
    low, high = limits
    reach = high - low or 1
    far = (~values.between(low - reach, high + reach)).sum()
    outside = (~values.between(low, high)).sum()
    if outside > len(values) / 2 and low < high and (len(values) > 4 or values.max() < low / 2):
        far = outside
    unseen = (~values.isin(usual)).sum() if usual else 0
    recoded = unseen > (0.05 * len(values) if len(usual) > 2 else 0)
    if far:
        return Doubt(
            f"is far outside the training range ({low:g} to {high:g}) in {counted(far, 'row')}. "
            "Check its unit.",
            rare=max(far, unseen * recoded) <= len(values) / 100,
        )
    if recoded:
        return Doubt(
            f"is none of {first_few(map(as_text, usual))} in {counted(unseen, 'row')}. "
            "Check its coding."
        )
    return None


def in_words(doubts: dict[str, Doubt]) -> list[str]:
    """A line for each column. Many rare ones share a line, or they would bury the rest."""
    rare = [name for name, doubt in doubts.items() if doubt.rare]
    shared = rare if len(rare) > 3 else []
    lines = [f'"{name}" {doubt.text}' for name, doubt in doubts.items() if name not in shared]
    if shared:
        names = ", ".join(f'"{name}"' for name in shared)
        lines.append(
            f"{len(shared):,} columns are far outside the training range in 1% of rows or fewer, "
            f"as slips and long tails are: {names}."
        )
    return lines
