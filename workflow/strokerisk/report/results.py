"""A study's test figures, averaged over its splits."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from strokerisk.methods import TRUE_RISK, label_of
from strokerisk.metrics.intervals import Estimate, average
from strokerisk.report.sheet import interval

COLUMNS = [
    "method",
    "label",
    *Estimate._fields,
    "difference",
    "difference_lower",
    "difference_upper",
]


class Results:
    """Reads ``performance.csv`` and ``fits.csv``."""

    def __init__(self, performance: str, fits: str, settings: dict[str, Any]) -> None:
        self._values = (
            pd.read_csv(performance).set_index(["method", "metric", "split"])["value"].sort_index()
        )
        self._fits = pd.read_csv(fits, dtype={"warnings": str})
        self._evaluation, self._outcome_notes = (
            settings["evaluation"],
            settings["notices"]["outcome"],
        )
        self.reference: str | None = settings["reference"]

    def with_ceiling(self, methods: list[str]) -> list[str]:
        return methods + [TRUE_RISK] * (TRUE_RISK in self._values.index)

    def estimate(self, method: str, metric: str) -> Estimate:
        return average(self._values[method, metric], holdout_ratio(self._evaluation), (0, 1))

    def difference(self, method: str, metric: str, reference: str | None) -> Estimate:
        """Paired by split."""
        if reference is None:
            return Estimate(np.nan, np.nan, np.nan)
        differences = self._values[method, metric] - self._values[reference, metric]
        return average(differences, holdout_ratio(self._evaluation), (-1, 1))

    def summary(self, methods: Iterable[str], metric: str) -> pd.DataFrame:
        rows = [
            [
                name,
                label_of(name),
                *self.estimate(name, metric),
                *self.difference(name, metric, self.reference),
            ]
            for name in methods
        ]
        return pd.DataFrame(rows, columns=COLUMNS)

    def shown_difference(self, method: str, metric: str, reference: str | None) -> str:
        if method == reference:
            return "reference"
        return interval(*self.difference(method, metric, reference), sign="+")

    def size(self, method: str) -> str:
        """The median number of features, and their range if it varies."""
        sizes = self._fits["features"][self._fits["method"] == method]
        if sizes.nunique() < 2:
            return "".join(map(str, sizes.unique()))
        return f"{sizes.median():g} ({sizes.min()} to {sizes.max()})"

    def notes(self, methods: Iterable[str]) -> list[str]:
        """How the figures were averaged, how deaths count, and any fit that needs a caveat."""
        splits = self._evaluation["splits"]
        averaging = (
            f"Means over {splits} test sets, with 95% Nadeau–Bengio intervals; differences are "
            "paired by split, and not corrected for the number of comparisons."
        )
        notes = [averaging if splits > 1 else "One test set, which gives no intervals."]
        flagged = self._fits[self._fits["method"].isin([*methods, self.reference])]
        for (method, warning), fits in flagged.groupby(["method", "warnings"]):
            notes.append(f"{label_of(method)}, in {len(fits)} of {splits} splits: {warning}.")
        return notes + self._outcome_notes


def holdout_ratio(evaluation: dict[str, Any]) -> float:
    """n_test / n_train."""
    held_out = (
        1 / evaluation["splits"] if evaluation["scheme"] == "kfold" else evaluation["test_fraction"]
    )
    return float(held_out / (1 - held_out))
