"""The tables and curves that validate some methods' risks."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats, Mask, Outcome
from strokerisk.clinical import measures
from strokerisk.metrics.discrimination import auc
from strokerisk.metrics.intervals import Estimate, average
from strokerisk.report.counts import parts
from strokerisk.report.results import columns, holdout_ratio, with_limits
from strokerisk.report.sheet import Sheet, interval

_OVERALL = {
    "auc": "AUC",
    "brier": "Brier score",
    "calibration_slope": "Calibration slope",
    "observed_expected": "Observed / expected",
}
_AT_THRESHOLD = {
    "flagged": "Flagged",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
}
_LIMITS = {
    "calibration_slope": (-np.inf, np.inf),
    "observed_expected": (0, np.inf),
    "difference": (-1, 1),
}
Figures = Callable[[Outcome, Mask], dict[str, float]]


class Tested(NamedTuple):
    """The test rows of all the splits, one after another."""

    ids: Floats
    split: Floats
    y: Outcome
    risks: dict[str, Floats]  # by method; the first is the one being validated
    doubts: list[str]


class Validation:
    """Several test sets give Nadeau–Bengio intervals. One, with its fixed model, a bootstrap."""

    def __init__(self, tested: Tested, settings: dict[str, Any]) -> None:
        self.tested, self.settings, self.labels = tested, settings, settings["labels"]
        self.method, self.splits = next(iter(tested.risks)), int(tested.split.max()) + 1
        self.seed: int = settings["evaluation"]["seed"]

    def overall(self) -> tuple[pd.DataFrame, Sheet]:
        reference, records = self.settings["reference"], []
        for name, risk in self.tested.risks.items():

            def figures(y: Outcome, rows: Mask, risk: Floats = risk) -> dict[str, float]:
                own = measures.overall(y, risk[rows])
                other = auc(y, self.tested.risks[reference][rows]) if reference else np.nan
                return own | {"difference": own["auc"] - other}

            records.append({"method": name, "label": self.labels[name]} | self._estimates(figures))
        headings = _OVERALL | {"difference": f"AUC less that of {self.labels.get(reference)}"}
        note = (
            "A slope under 1 means that risks are too extreme; observed / expected over 1, "
            "that they are too low."
        )
        return self._table(
            "Discrimination and calibration of the risks", records, ["label"], headings, [note]
        )

    def thresholds(self) -> tuple[pd.DataFrame, Sheet]:
        records = []
        for threshold in self.settings["thresholds"]:
            for name, risk in self.tested.risks.items():

                def figures(
                    y: Outcome, rows: Mask, risk: Floats = risk, at: float = threshold
                ) -> dict[str, float]:
                    return measures.at_threshold(y, risk[rows], at)

                key = {"threshold": threshold, "method": name, "label": self.labels[name]}
                records.append(key | self._estimates(figures))
        note = (
            "PPV and NPV are the predictive values. A split in which no one is flagged does "
            "not count towards the PPV."
        )
        return self._table(
            "Flagging those at or above a risk",
            records,
            ["threshold", "label"],
            _AT_THRESHOLD,
            [note],
        )

    def subgroups(self, groups: pd.DataFrame) -> tuple[pd.DataFrame, Sheet]:
        risk, minimum, records = self.tested.risks[self.method], self.settings["min_count"], []
        members = groups.loc[self.tested.ids].set_axis(self.tested.ids)
        sizes = {"people": members, "cases": members[self.tested.y["case"]]}
        counts = pd.DataFrame(
            {key: rows.groupby(level=0).first().sum() for key, rows in sizes.items()}
        )
        # A column's levels add up, so they are hidden together.
        shown = counts.groupby(lambda label: label.rpartition(": ")[0]).transform(parts, minimum)
        for label, (people, cases) in counts.iterrows():
            rows, record = members[label].to_numpy(), {"subgroup": label, **shown.loc[label]}
            if min(cases, people - cases) >= minimum:
                record |= self._estimates(lambda y, rows: measures.overall(y, risk[rows]), rows)
            records.append(record)
        title = f"{self.labels[self.method]}, by subgroup"
        note = (
            f"A subgroup with under {minimum} cases gets no figures, and a split without a case "
            f"in it does not count."
        )
        return self._table(title, records, ["subgroup", "people", "cases"], _OVERALL, [note])

    def curves(self) -> pd.DataFrame:
        """Over all the test rows together, with bootstrap bands."""
        y, person = self.tested.y, np.unique(self.tested.ids, return_inverse=True)[1]
        groups = int(np.clip(len(set(person[y["case"]])) // 15, 2, 10))
        highest = max(
            [np.quantile(self.tested.risks[self.method], 0.98), *self.settings["thresholds"]]
        )
        thresholds, curves = np.linspace(0, min(1.1 * highest, 0.95), 61), []
        for name, risk in self.tested.risks.items():
            curves += [
                ("calibration", name, *measures.calibration_curve(y, risk, groups)),
                ("roc", name, measures.FALSE_POSITIVE_RATES, measures.roc_curve(risk)),
                ("decision", name, thresholds, measures.net_benefit(risk, thresholds)),
            ]
        curves.append(
            ("decision", "everyone", thresholds, measures.net_benefit(np.ones(len(y)), thresholds))
        )
        return pd.concat(
            pd.DataFrame(
                {"curve": curve, "method": name, "x": x}
                | dict(
                    zip(
                        ("y", "lower", "upper"),
                        measures.bootstrap(measure, y, person, self.seed),
                        strict=True,
                    )
                )
            )
            for curve, name, x, measure in curves
        )

    def _estimates(self, figures: Figures, rows: Mask | None = None) -> dict[str, float]:
        y = self.tested.y
        splits = [
            (self.tested.split == split) & (True if rows is None else rows)
            for split in range(self.splits)
        ]
        by_split = pd.DataFrame(
            [figures(y[part], part) for part in splits if measures.has_both(y[part])]
        )
        if self.splits == 1 and len(by_split):
            (part,) = splits
            drawn = measures.bootstrap(
                lambda y: np.array([*figures(y, part).values()]),
                y[part],
                np.arange(part.sum()),
                self.seed,
            )
            estimates = {
                name: Estimate(*column) for name, column in zip(by_split, drawn.T, strict=True)
            }
        else:
            ratio = holdout_ratio(self.settings["evaluation"])
            known = {name: values.dropna() for name, values in by_split.items() if values.count()}
            estimates = {
                name: average(values, ratio, _LIMITS.get(name, (0, 1)))
                for name, values in known.items()
            }
        return {
            key: value
            for name, each in estimates.items()
            for key, value in columns(name, each).items()
        }

    def _table(
        self,
        title: str,
        records: list[dict[str, Any]],
        keys: list[str],
        headings: dict[str, str],
        notes: list[str],
    ) -> tuple[pd.DataFrame, Sheet]:
        table = pd.DataFrame(records, columns=None if records else keys)
        shown = {
            "Method" if key == "label" else key.capitalize(): list(map(str, table[key]))
            for key in keys
        }
        for name, heading in headings.items():
            estimates = table.reindex(columns=with_limits(name)).to_numpy(float)
            digits = {"brier": 4}.get(name, 2 if name in _LIMITS and name != "difference" else 3)
            sign = "+" * (name == "difference")
            shown[heading] = [
                interval(mean, low, high, digits, sign) for mean, low, high in estimates
            ]
        how = f"Means over {self.splits} test sets, with 95% Nadeau–Bengio intervals."
        how = how if self.splits > 1 else "One test set, with 95% bootstrap intervals."
        return table, Sheet.of(
            title, shown, [*self.tested.doubts, *notes, how, *self.settings["notices"]["outcome"]]
        )
