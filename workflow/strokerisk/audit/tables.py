"""The audit's tables. Each is shown as it is saved, with small counts hidden."""

from typing import Any

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats
from strokerisk.audit.sample_size import EXPLAINED, minimum_sample_size
from strokerisk.audit.suspects import outcome_lookalikes, skipped_questions, suspected_codes
from strokerisk.cohort.clean import Cleaned
from strokerisk.names import among
from strokerisk.notices import LIKE_THE_OUTCOME
from strokerisk.reading.cells import as_text
from strokerisk.report import counts
from strokerisk.report.sheet import Sheet, capitalised


class Audit:
    def __init__(self, cleaned: Cleaned, settings: dict[str, Any]) -> None:
        self.cohort, self.raws, self.settings = cleaned.cohort, cleaned.raws, settings
        self.minimum: int = settings["min_count"]
        self.y = self.cohort.outcome(settings["horizon"], "weighted")
        self.picked = among(self.cohort.sources, settings["manual_features"])
        self.gaps = pd.Series({raw.column.name: raw.cells.isna().sum() for raw in self.raws})

    def sheets(self) -> dict[str, Sheet]:
        return {
            "audit_suspects": self.suspects(),
            "audit_sample_size": self.sample_size(),
            "audit_flow": self.flow(),
            "audit_table1": self.table1(),
            "audit_missingness": self.missingness(),
            "audit_dropped": self.dropped(),
        }

    def flow(self) -> Sheet:
        (_, outset), *steps = counts.flow(self.cohort, self.minimum).items()
        ended = counts.endings(self.cohort, self.settings["horizon"], self.minimum)
        rows = [["Rows in the table", outset], *([f"Excluded: {why}", n] for why, n in steps)]
        rows.append(["People in the cohort", counts.count(len(self.y), self.minimum)])
        rows += [[f"By the horizon: {how}", people] for how, people in ended.items()]
        notes = ["A row that several exclusions fit is counted under the first.", self._hidden()]
        return Sheet("Participant flow", ["Step", "Count"], rows, notes)

    def table1(self) -> Sheet:
        """The hand-picked features, and then the rest by how far cases stand apart."""
        cohort, known = self.cohort, self.y["weight"] > 0
        groups = {
            "Cases": self.y["case"],
            "Non-cases": known & ~self.y["case"],
            "Lost to follow-up": ~known,
        }
        sizes = counts.parts((int(rows.sum()) for rows in groups.values()), self.minimum)
        rows = []
        for values, name, label, picked in zip(
            cohort.X.T, cohort.names, cohort.labels, self.picked, strict=True
        ):
            seen = ~np.isnan(values)
            low, high = np.fmin.reduce(values), np.fmax.reduce(values)
            upper = high if ((values == low) | (values == high) | ~seen).all() else None
            cases, others, _ = by_group = [values[members & seen] for members in groups.values()]
            apart = np.nan
            if min(len(cases), len(others)) >= self.minimum and (
                spread := cases.var() + others.var()
            ):
                apart = (cases.mean() - others.mean()) / np.sqrt(spread / 2)
            cells = [self._describe(each, upper) for each in by_group]
            if any(cell[:1] in ("<", ">") for cell in cells[:2]):
                apart = np.nan
            kind = (
                "mean (SD)"
                if upper is None
                else "n (%)"
                if (low, high) == (0, 1)
                else "n (%) at the higher of two values"
            )
            row = [f"{label}, {kind}", name, *cells, "" if np.isnan(apart) else f"{apart:z.2f}"]
            rows.append((not picked, -abs(np.nan_to_num(apart)), row))
        header = [
            "Feature",
            "Column",
            *(f"{n} ({size})" for n, size in zip(groups, sizes, strict=True)),
            "Standardised difference",
        ]
        notes = [
            (
                "Among those who have a value. The difference is the cases' mean less the "
                "non-cases', in standard deviations."
            ),
            self._hidden(),
        ]
        return Sheet(
            "Table 1. The cohort at baseline, by outcome",
            header,
            [row for *_, row in sorted(rows)],
            notes,
        )

    def missingness(self) -> Sheet:
        labels, people = {raw.column.name: raw.column.label for raw in self.raws}, len(self.y)
        most_first = self.gaps.sort_index().sort_values(ascending=False, kind="stable")
        rows = [
            [
                labels[name],
                name,
                counts.share(gaps, people, self.minimum),
                "no" if name in self.cohort.dropped else "yes",
            ]
            for name, gaps in most_first.items()
        ]
        notes = [
            f"{np.isnan(self.cohort.X).mean():.0%} of the cells of the kept features are missing, "
            "declared codes included."
        ]
        return Sheet("Missing values", ["Feature", "Column", "Missing", "Kept"], rows, notes)

    def dropped(self) -> Sheet:
        rows = sorted([capitalised(reason), name] for name, reason in self.cohort.dropped.items())
        reasons = pd.Series([reason for reason, _ in rows]).value_counts(sort=False)
        notes = [f"{reason}: {number:,}." for reason, number in reasons.items()]
        return Sheet("Columns that are not features", ["Reason", "Column"], rows, notes)

    def suspects(self) -> Sheet:
        kept = set(self.cohort.sources)
        numeric = {
            raw.column.name: raw.cells.to_numpy() for raw in self.raws if raw.cells.dtype == float
        }
        features = pd.DataFrame(self.cohort.X, columns=self.cohort.names, copy=False)
        rows = [
            [
                name,
                LIKE_THE_OUTCOME,
                capitalised(why),
                "If it was not known at baseline, list it under data.drop",
            ]
            for name, why in outcome_lookalikes(features, self.y, self.cohort.event)
        ]
        for name, values in numeric.items():
            if (
                len(values) > 50
                and not (values % 1).any()
                and len(np.unique(values)) == len(values)
            ):
                rows.append(
                    [
                        name,
                        "Looks like an id",
                        "A different whole number for everyone",
                        "Name it as data.id, or list it under data.drop",
                    ]
                )
            if name in kept and (codes := suspected_codes(values)):
                people = counts.count(np.isin(values, codes).sum(), self.minimum)
                evidence = (
                    f"{', '.join(map(str, codes))}: apart from its other values, in {people} people"
                )
                rows.append(
                    [
                        name,
                        "Missing code",
                        evidence,
                        "If it means unknown, list it under data.missing_codes",
                    ]
                )
        for skip in skipped_questions(pd.DataFrame(numeric, copy=False)):
            evidence = (
                f"Blank for the {counts.count(skip.people, self.minimum)} people whose "
                f"{skip.gate} is {as_text(skip.answer)}"
            )
            rows.append(
                [
                    skip.column,
                    "Skipped question",
                    evidence,
                    "If the answer is implied, give it under data.fill",
                ]
            )
        rows.sort(key=lambda row: (row[1], row[0] not in kept))
        notes = [
            "These are hints, and the data is unchanged. A column that is not listed may still be "
            "at fault."
        ]
        return Sheet(
            "Columns to check", ["Column", "Suspicion", "Evidence", "What to do"], rows, notes
        )

    def sample_size(self) -> Sheet:
        people, cases = len(self.y), int(self.y["case"].sum())
        header = [
            "Candidates",
            "Features",
            "Cases per feature",
            "People",
            "Riley's minimum",
            "Enough",
        ]
        if not self.minimum <= cases < (self.y["weight"] > 0).sum():
            return Sheet(
                "Sample size", header, [], ["There are too few cases or non-cases to say."]
            )
        prevalence, rows = np.average(self.y["case"], weights=self.y["weight"]), []
        for label, features in {
            "All features": len(self.picked),
            "Hand-picked": sum(self.picked),
        }.items():
            if features:
                needed = minimum_sample_size(features, prevalence)
                rows.append(
                    [
                        label,
                        f"{features:,}",
                        f"{cases / features:.1f}",
                        f"{people:,}",
                        f"{needed:,}",
                        "yes" if people >= needed else "no",
                    ]
                )
        notes = [
            "The minimum is that of Riley et al. (2019) for an unpenalised model of the outcome by "
            f"the horizon, assuming that it explains {EXPLAINED:.0%} of the variation that it "
            "could. Below it, expect selected features and coefficients to be unstable."
        ]
        return Sheet("Sample size", header, rows, notes)

    def _describe(self, values: Floats, upper: float | None) -> str:
        if len(values) < self.minimum:
            return ""
        if upper is not None:
            return counts.share((values == upper).sum(), len(values), self.minimum)
        digits = int(np.clip(2 - np.floor(np.log10(values.std() or 1)), 0, 6))
        return (
            f"{values.mean():z,.{digits}f} ({values.std(ddof=min(1, len(values) - 1)):,.{digits}f})"
        )

    def _hidden(self) -> str:
        return (
            f"Counts under {self.minimum} are hidden, and a count that would reveal one is rounded."
        )
