"""A study's test figures, averaged over its splits."""

from typing import Any

import numpy as np
import pandas as pd

from strokerisk.methods import COX_SVMS, TRUE_RISK, is_triple
from strokerisk.metrics.intervals import Estimate, average
from strokerisk.report.sheet import capitalised, interval

_NOTHING = Estimate(np.nan, np.nan, np.nan)


class Results:
    """The rows of one table, from ``performance.csv`` and ``fits.csv``."""

    def __init__(self, performance: str, fits: str, settings: dict[str, Any]) -> None:
        self.settings, self._fits = settings, pd.read_csv(fits, dtype={"warnings": str})
        in_training = self._fits.melt(["method", "split"], "train_accuracy", "metric")
        figures = pd.concat([pd.read_csv(performance), in_training])
        self._values = figures.set_index(["method", "metric", "split"])["value"].sort_index()
        self.reference: str | None = settings["reference"]
        self.labels: dict[str, str] = {k: capitalised(v) for k, v in settings["labels"].items()}
        self.methods: list[str] = settings["methods"]
        self.ceiling = [TRUE_RISK] * (
            TRUE_RISK in self._values.index and not all(map(_at_visits, self.methods))
        )

    def estimate(self, method: str, metric: str) -> Estimate:
        if (method, metric) not in self._values.index:
            return _NOTHING
        ratio = holdout_ratio(self.settings["evaluation"])
        return average(self._values[method, metric], ratio, (0, 1))

    def difference(self, method: str, metric: str, other: str | None) -> Estimate:
        """Paired by split, and only between methods that were scored on the same people."""
        if other is None or _at_visits(method) != _at_visits(other):
            return _NOTHING
        differences = self._values[method, metric] - self._values[other, metric]
        return average(differences, holdout_ratio(self.settings["evaluation"]), (-1, 1))

    def shown_difference(self, method: str, metric: str, other: str | None) -> str:
        return (
            "reference"
            if method == other
            else interval(*self.difference(method, metric, other), sign="+")
        )

    def published(self, method: str, metric: str) -> float:
        return (self.settings["published"] or {}).get(metric, {}).get(method, np.nan)

    def summary(self, methods: list[str]) -> pd.DataFrame:
        """The first metric with its difference from the reference; then the rest of the table."""
        (metric, *others), against, rows = self.settings["metrics"], self.settings["against"], []
        for name in methods:
            row = {
                "method": name,
                "label": self.labels[name],
                **self.estimate(name, metric)._asdict(),
            }
            row |= columns("difference", self.difference(name, metric, self.reference))
            for other in others:
                row |= columns(other, self.estimate(name, other))
            if against:
                row["compared_with"] = against.get(name)
                row |= columns("change", self.difference(name, metric, against.get(name)))
            if self.settings["published"]:
                row["published"] = self.published(name, metric)
            rows.append(row)
        return pd.DataFrame(rows)

    def size(self, method: str) -> str:
        """The median number of features, and their range if it varies."""
        sizes = self._fits["features"][self._fits["method"] == method]
        if sizes.nunique() < 2:
            return "".join(map(str, sizes.unique()))
        return f"{sizes.median():g} ({sizes.min()} to {sizes.max()})"

    def notes(self) -> list[str]:
        """The table's own, how it was averaged, caveats about fits, and how deaths count."""
        splits = self.settings["evaluation"]["splits"]
        averaging = (
            f"Means over {splits} test sets, with 95% Nadeau–Bengio intervals; differences are "
            "paired by split, and not corrected for the number of comparisons."
        )
        notes = [
            *self.settings["notes"],
            averaging if splits > 1 else "One test set, which gives no intervals.",
        ]
        if published := self.settings["published"]:
            notes.append(f"Published figures are from {published['source']}.")
        fits = self._fits[self._fits["method"].isin([*self.methods, self.reference])]
        counts = fits.groupby(["warnings", "method"]).size()
        for (warning, count), methods in counts.reset_index(name="splits").groupby(
            ["warnings", "splits"]
        ):
            names = "; ".join(self.labels[name] for name in methods["method"])
            names = "Every method" if len(methods) == fits["method"].nunique() > 1 else names
            notes.append(f"{names}, in {count} of {splits} splits: {warning}.")
        return notes + self.settings["notices"]["outcome"]


def with_limits(name: str) -> list[str]:
    """The names of the columns that hold an estimate and its interval."""
    return [name, f"{name}_lower", f"{name}_upper"]


def columns(name: str, estimate: Estimate) -> dict[str, float]:
    return dict(zip(with_limits(name), estimate, strict=True))


def holdout_ratio(evaluation: dict[str, Any]) -> float:
    """n_test / n_train."""
    held_out = (
        evaluation["test_fraction"]
        if evaluation["scheme"] == "holdout"
        else 1 / max(evaluation["splits"], 2)
    )
    return float(held_out / (1 - held_out))


def _at_visits(method: str) -> bool:
    return method in COX_SVMS or (is_triple(method) and "@visit" in method)
