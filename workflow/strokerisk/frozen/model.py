"""Loading a frozen model, and applying it to people whom it has never seen."""

import json
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats
from strokerisk.cohort.recipe import Column
from strokerisk.errors import InputError, counted, first_few, naming
from strokerisk.frozen.encode import FORMAT, decode
from strokerisk.metrics.calibration import Calibration
from strokerisk.names import name_key
from strokerisk.reading.cells import as_numbers, as_text, level_key, level_keys, tidied
from strokerisk.reading.read import read_table
from strokerisk.reading.table import Table, check_names


class Prediction(NamedTuple):
    risk: Floats
    doubts: list[str]  # about the table, for whoever relies on the risks


class FrozenModel:
    """Cleans, fills, scores and calibrates as the fit did. ``content`` is the file's own."""

    def __init__(self, content: dict[str, Any]) -> None:
        self.content, self.horizon = content, content["horizon"]
        self.columns = [Column(**column) for column in content["columns"]]
        self.fills = {
            column.name: column.fill for column in self.columns if column.fill is not None
        }
        self._ranges = dict(zip(content["features"], content["usual_ranges"], strict=True))
        self._scores = decode(content["model"])
        self._calibration = Calibration(**content["calibration"])

    def predict(self, people: pd.DataFrame | str | Path) -> Floats:
        """Each row's risk by the horizon, from a table's path or from a frame of its raw columns.

        It warns of values and levels that do not fit the training data.
        """
        if isinstance(people, pd.DataFrame):
            check_names(map(str, people.columns))
            given = Table("The table", people.rename(columns=str).reset_index(drop=True))
            names = [given.spelling(column.name) for column in self.columns if column.name in given]
            table = given.with_frame(pd.DataFrame({name: tidied(given[name]) for name in names}))
        else:
            table = read_table({"table": people})
        risk, doubts = self.apply(table.filled(self.fills))
        for doubt in doubts:
            warnings.warn(doubt, stacklevel=2)
        return risk

    def apply(self, table: Table) -> Prediction:
        """``table`` has had its ``fills``."""
        if absent := [f'"{column.name}"' for column in self.columns if column.name not in table]:
            raise InputError(
                f"{table.file} lacks {counted(len(absent), 'column')} that the model needs: "
                f"{first_few(absent, 10)}."
            )
        features: dict[str, Floats] = {}
        doubts = [f"Left out {counted(table.empty_rows, 'empty row')}."] * bool(table.empty_rows)
        with naming(table.file):
            if table.frame.empty:
                raise InputError("it has no rows.")
            for column in self.columns:
                cells = column.cells(_as_codes(table[column.name], column))
                names = [name for name, _ in column.features]
                features |= zip(names, column.encode(cells), strict=True)
                labels = table.value_labels.get(table.spelling(column.name), {})
                doubts += [
                    f'"{column.name}" {each}' for each in self._doubts(column, cells, labels)
                ]
        X = np.array([features[name] for name in self._ranges]).T
        return Prediction(self._calibration.risk(self._scores(X)), doubts)

    def _doubts(self, column: Column, cells: pd.Series, labels: dict[str, str]) -> Iterator[str]:
        """Signs that a column does not mean here what it meant in training."""
        for code, label in (column.value_labels or {}).items():
            if name_key(labels.get(code, label)) != name_key(label):
                yield (
                    f'calls {code} "{labels[code]}", which in training was "{label}". '
                    f"Check its coding."
                )
                return
        known = cells.dropna()
        if known.empty:
            yield from ["is missing for everyone, and was imputed."] * (len(cells) > 20)
        elif column.levels is not None:
            if people := column.other_levels(cells):
                yield f"has a level that the model does not know in {counted(people, 'row')}."
        else:
            usual = self.content["usual_values"].get(column.name, [])
            low, high = self._ranges[column.name]
            yield from _strays(as_numbers(known), low, high, usual)


def _strays(values: pd.Series, low: float, high: float, usual: list[float]) -> Iterator[str]:
    """A few values a whole range away are slips. Most values off the range is another unit."""
    reach = high - low or 1
    far = (~values.between(low - reach, high + reach)).sum()
    outside = (~values.between(low, high)).sum()
    if outside > len(values) / 2 and low < high and (len(values) > 4 or values.max() < low / 2):
        far = outside
    unseen = (~values.isin(usual)).sum() if usual else 0
    if far:
        yield (
            f"is far outside the training range ({low:g} to {high:g}) in {counted(far, 'row')}. "
            f"Check its unit."
        )
    elif unseen > (0.05 * len(values) if len(usual) > 2 else 0):
        yield (
            f"is none of {first_few(map(as_text, usual))} in {counted(unseen, 'row')}. "
            f"Check its coding."
        )


def _as_codes(cells: pd.Series, column: Column) -> pd.Series:
    """A table may hold the labels of the codes that the model was trained on."""
    if not column.value_labels:
        return cells
    keys = Counter(map(level_key, column.value_labels.values()))
    codes = {
        level_key(label): code
        for code, label in column.value_labels.items()
        if keys[level_key(label)] == 1
    }
    found = level_keys(cells)
    # Yes and no are read as 1 and 0, which could as well be codes.
    yes_or_no = set(codes) == {"0", "1"} and (found == "0").any() and "0" not in column.value_labels
    if cells.dtype == float and not (yes_or_no and found.dropna().isin(codes).all()):
        return cells
    return tidied(cells.astype(object).mask(found.isin(codes), found.map(codes)))


def load_model(path: str | Path) -> FrozenModel:
    """Read a ``model.json`` that this or an earlier release wrote."""
    with naming(Path(path).name):
        try:
            content = json.loads(Path(path).read_bytes())
            if content["format"] > FORMAT:
                raise InputError(
                    f"it has format {content['format']}, which needs a newer strokerisk."
                )
            return FrozenModel(content)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"it is not a strokerisk model, or is damaged ({error!r:.80})."
            ) from None
