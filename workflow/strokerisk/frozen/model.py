"""Loading a frozen model, and applying it to people whom it has never seen."""

import json
import warnings
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats
from strokerisk.cohort.recipe import Column
from strokerisk.errors import InputError, counted, first_few, naming
from strokerisk.frozen.doubts import Doubt, doubt_of, in_words
from strokerisk.frozen.encode import FORMAT, decode
from strokerisk.metrics.calibration import Calibration
from strokerisk.reading.cells import level_key, level_keys, tidied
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
        doubts: dict[str, Doubt] = {}
        with naming(table.file):
            if table.frame.empty:
                raise InputError("it has no rows.")
            for column in self.columns:
                cells = column.cells(_as_codes(table[column.name], column))
                names = [name for name, _ in column.features]
                features |= zip(names, column.encode(cells), strict=True)
                labels = table.value_labels.get(table.spelling(column.name), {})
                usual = self.content["usual_values"].get(column.name, [])
                if doubt := doubt_of(column, cells, labels, self._ranges.get(column.name), usual):
                    doubts[column.name] = doubt
        X = np.array([features[name] for name in self._ranges]).T
        empty = [f"Left out {counted(table.empty_rows, 'empty row')}."] * bool(table.empty_rows)
        return Prediction(self._calibration.risk(self._scores(X)), empty + in_words(doubts))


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
