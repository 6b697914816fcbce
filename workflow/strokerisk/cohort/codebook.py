"""What the study and its dictionary say about each column, and the rules that pick out rows."""

import re
from difflib import get_close_matches
from typing import Any

import pandas as pd

from strokerisk.cohort.recipe import Column
from strokerisk.errors import InputError, first_few
from strokerisk.names import name_key
from strokerisk.reading.cells import as_text, holds, level_key, level_keys
from strokerisk.reading.read import read_dictionary, read_table
from strokerisk.reading.table import Table


class Codebook:
    """A study's labels, fills and missing codes, which hold in every one of its tables."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._dictionary = read_dictionary(data.get("dictionary"))
        self._fills = {name_key(name): value for name, value in data["fill"].items()}
        self._codes = {name_key(name): codes for name, codes in data["missing_codes"].items()}
        self._id, self.date_format = data.get("id"), data.get("date_format")

    def read(self, source: dict[str, Any]) -> Table:
        """A table with its declared blanks filled, and its id as text."""
        return read_table(source, as_text=[source.get("id", self._id)]).filled(self._fills)

    def column(self, table: Table, name: str) -> Column:
        name, key = table.spelling(name), name_key(name)
        codes = self._dictionary.missing_codes.get(key, []) + self._codes.get(key, [])
        label = self._dictionary.labels.get(key) or table.labels.get(name, name)
        fill = table.codes(name, [self._fills[key]])[0] if key in self._fills else None
        codes = table.codes(name, codes) + table.missing_codes.get(name, [])
        return Column(name, label, fill, codes, value_labels=table.value_labels.get(name))

    def cells(self, table: Table, name: str) -> pd.Series:
        return self.column(table, name).cells(table[name])


def matching(table: Table, name: str, values: list[Any], key: str) -> pd.Series:
    """The rows that hold one of the values.

    A number may simply not occur. Text that matches nothing is far more likely a slip of the pen.
    """
    column, codes = table[name], table.codes(name, values)
    found = holds(column, codes)
    numbers = all(level_key(code).lstrip("-").replace(".", "", 1).isdigit() for code in codes)
    if not found.any() and column.notna().any() and not (numbers and column.dtype == float):
        held = first_few(sorted(map(as_text, column.dropna().unique()[:50])))
        raise InputError(
            f'{key} looks for {first_few(values)} in "{column.name}", which holds only {held}.'
        )
    if column.dtype == object:
        others = set(level_keys(column[~found]).dropna()[:100_000])
        present = set(level_keys(column[found]))
        # Codes such as I63.1 and I63.2 are alike by design; words are not.
        for word in (
            each
            for each in map(level_key, codes)
            if each not in present and not re.search(r"\d", each)
        ):
            if near := get_close_matches(word, others, n=1, cutoff=0.8):
                raise InputError(
                    f'{key} looks for "{word}" in "{column.name}", and no row has it. Did you '
                    f'mean "{near[0]}"?'
                )
    return found
