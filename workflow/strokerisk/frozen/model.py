"""Loading a frozen model, and applying it to people whom it has never seen."""

import json
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats
from strokerisk.cohort.recipe import Column
from strokerisk.errors import InputError, counted, first_few, naming
from strokerisk.frozen.encode import FORMAT, decode
from strokerisk.metrics.calibration import Calibration
from strokerisk.reading.cells import tidied
from strokerisk.reading.table import Table, check_names


class Prediction(NamedTuple):
    risk: Floats
    doubts: list[str]  # about the table, for whoever relies on the risks


class FrozenModel:
    """Cleans, fills, scores and calibrates exactly as the fit did. ``content`` is the
    file's own.
    """

    def __init__(self, content: dict[str, Any]) -> None:
        self.content, self.horizon = content, content["horizon"]
        self.columns = [Column(**column) for column in content["columns"]]
        self.fills = {
            column.name: column.fill for column in self.columns if column.fill is not None
        }
        self._ranges = dict(zip(content["features"], content["usual_ranges"], strict=True))
        self._scores, self._calibration = (
            decode(content["model"]),
            Calibration(**content["calibration"]),
        )

    def predict(self, people: pd.DataFrame) -> Floats:
        """Each row's risk by the horizon. The columns are the raw table's, in any order and case.

        It warns of values far outside the training range, and of levels that it does not know.
        """
        check_names(map(str, people.columns))
        given = Table("The table", people.rename(columns=str).reset_index(drop=True))
        cells = {
            given.spelling(c.name): tidied(given[c.name]) for c in self.columns if c.name in given
        }
        risk, doubts = self.apply(given.with_frame(pd.DataFrame(cells)).filled(self.fills))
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
        doubts = []
        with naming(table.file):
            if table.frame.empty:
                raise InputError("it has no rows.")
            for column in self.columns:
                cells = column.cells(table[column.name])
                features |= zip(
                    (name for name, _ in column.features), column.encode(cells), strict=True
                )
                doubts += self._doubts(column, cells, features)
        X = np.array([features[name] for name in self._ranges]).T
        return Prediction(self._calibration.risk(self._scores(X)), doubts)

    def _doubts(self, column: Column, cells: pd.Series, features: dict[str, Floats]) -> list[str]:
        if cells.isna().all():
            return [f'"{column.name}" is missing for everyone, and was imputed.'] * (
                len(cells) > 20
            )
        if column.levels is not None:
            people = column.other_levels(cells)
            problem = (
                f'"{column.name}" has a level that the model does not know in '
                f"{counted(people, 'row')}."
            )
            return [problem] * bool(people)
        (low, high), values = self._ranges[column.name], features[column.name]
        reach, known = high - low or 1, values[~np.isnan(values)]
        # A few values a whole range away are slips. Most values off the range is another unit.
        far = int(((known < low - reach) | (known > high + reach)).sum())
        outside = int(((known < low) | (known > high)).sum())
        if outside > len(known) / 2 and low < high and (len(known) > 4 or known.max() < low / 2):
            far = outside
        problem = (
            f'"{column.name}" is far outside the training range ({low:g} to {high:g}) in '
            f"{counted(far, 'row')}. Check its unit."
        )
        return [problem] * bool(far)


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
