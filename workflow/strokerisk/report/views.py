"""Tables that describe the other views of a cohort: its aggregates, and its visits."""

from typing import Any

import numpy as np
import pandas as pd

from strokerisk.cohort.cohort import Cohort
from strokerisk.report.counts import endings, flow, share
from strokerisk.report.sheet import Sheet


def aggregate_table(cohort: Cohort, settings: dict[str, Any]) -> tuple[pd.DataFrame, Sheet]:
    """The earlier report's Table 7."""
    records = []
    for name, items in settings["aggregates"].items():
        record = {"aggregate": name, "items": len(items), "columns": " ".join(items)}
        if name in cohort.names:
            values = cohort.X[:, cohort.names.index(name)]
            missing = share(np.isnan(values).sum(), len(values), settings["min_count"])
            record |= {
                "mean": np.nanmean(values),
                "sd": np.nanstd(values, ddof=1),
                "answered_none": missing,
            }
        records.append(record | {"dropped": cohort.dropped.get(name, "")})
    table = pd.DataFrame(
        records, columns=["aggregate", "items", "columns", "mean", "sd", "answered_none", "dropped"]
    )
    shown = {
        "Aggregate": list(table["aggregate"]),
        "Items": [
            ", ".join(items) if len(items) < 4 else f"{len(items)}: {items[0]} … {items[-1]}"
            for items in settings["aggregates"].values()
        ],
        "Mean (SD)": [
            "" if row.dropped else f"{row.mean:.2f} ({row.sd:.2f})" for row in table.itertuples()
        ],
        "Answered none": list(table["answered_none"].fillna("")),
        "Dropped as": list(table["dropped"]),
    }
    notes = [
        "Each is a person's mean over the items that they answered. The items stay as features too."
    ]
    return table, Sheet.of(settings["title"], shown, notes)


def visit_table(cohorts: list[Cohort], settings: dict[str, Any]) -> tuple[pd.DataFrame, Sheet]:
    last, minimum = cohorts[-1], settings["min_count"]
    ended = endings(last, settings["horizon"], minimum)
    table = pd.DataFrame(
        {
            "visit": range(1, len(cohorts) + 1),
            "people": len(last.ids),
            "cases": ended["had the event"],
            "features": [len(cohort.names) for cohort in cohorts],
            "share_missing": [round(np.isnan(cohort.X).mean(), 2) for cohort in cohorts],
        }
    )
    shown = {name.capitalize(): list(map(str, table[name])) for name in table.columns[:-1]}
    shown["Cells missing"] = [f"{value:.0%}" for value in table["share_missing"]]
    absent, ended_early = list(flow(last, minimum).values())[-2:]
    notes = [
        (
            f"Of the study's cohort, {absent} missed the last visit, and for {ended_early} "
            f"follow-up had ended by then."
        ),
        (
            "Those who missed an earlier visit stay in: their gaps take their earlier values, "
            "or are imputed."
        ),
    ]
    return table, Sheet.of(settings["title"], shown, notes)
