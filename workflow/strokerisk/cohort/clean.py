"""Cleaning. No step of it lets the outcome bear on a feature."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.cohort.codebook import Codebook
from strokerisk.cohort.cohort import Cohort
from strokerisk.cohort.columns import reserved_columns
from strokerisk.cohort.features import Raw, make_features
from strokerisk.cohort.follow_up import follow_up
from strokerisk.cohort.people import exclusion_text, in_order, meeting, names_people, read_people
from strokerisk.cohort.recipe import Column
from strokerisk.errors import InputError, naming
from strokerisk.names import alternatives, name_key
from strokerisk.reading.cells import numbers_only
from strokerisk.reading.table import Table

THE_TRUE_RISK = "the true risk"
"""Why that column of a simulation is no feature."""


class Cleaned(NamedTuple):
    cohort: Cohort
    recipe: list[Column]
    raws: list[Raw]  # every candidate column, kept or dropped
    table: Table  # all the columns, for the people of the cohort
    codebook: Codebook


def clean(
    data: dict[str, Any], outcome: dict[str, Any], min_count: int, true_risk: str | None = None
) -> Cleaned:
    """Join, exclude, sort, fill, blank the missing codes, aggregate, filter, and encode."""
    codebook, id_column = Codebook(data), data.get("id")
    table = read_people(data, codebook)
    everyone = table[id_column] if id_column else None
    with naming(table.file):
        listed = [name for rule in data["exclude"] for name in alternatives(rule)]
        listed += data["set_aside"]
        identifying = [
            name for name in listed if name in table and names_people(table, name, id_column)
        ]
        table, flow = _apply_exclusions(table, data, codebook, identifying)
        ends, dated = follow_up(table, everyone, data, outcome, codebook)
        if ends["earlier"].any():
            flow["an event before follow-up started"] = int(ends["earlier"].sum())
            table, ends = table.with_frame(table.frame[~ends["earlier"]]), ends[~ends["earlier"]]

        reserved = reserved_columns(data, outcome)
        dropped = {
            n: f"named under {reserved[name_key(n)]}"
            for n in table.frame
            if name_key(n) in reserved
        }
        dropped |= {true_risk: THE_TRUE_RISK} if true_risk else {}
        raws = raw_columns(table, codebook, [name for name in table.frame if name not in dropped])
        groups = data.get("aggregates", {})
        aggregates = [
            _aggregate(table, codebook, name, items, dropped) for name, items in groups.items()
        ]
        features = make_features(raws + aggregates, data, min_count, dropped)

    cohort = Cohort(
        ids=table.frame.index.to_numpy().astype(str),
        time=(ends["end"] - ends["start"]).to_numpy(float).round(9),
        event=ends["event"].to_numpy(bool),
        competing=ends["competing"].to_numpy(bool),
        flow=flow,
        start=ends["start"].to_numpy(float),
        dated=dated,
        identifying=identifying,
        true_risk=table[true_risk].to_numpy() if true_risk else None,
        **features.fields(),
    )
    if (limit := data["max_missing_per_person"]) < 1:
        kept = [raw.cells.isna() for raw in raws if raw.column.name not in features.dropped]
        rows = np.mean(kept, axis=0) <= limit
        if not rows.any():
            raise InputError("No one is left after data.max_missing_per_person.")
        cohort = cohort.of(rows, f"more than {limit:.0%} of the features missing")
        raws = [raw._replace(cells=raw.cells[rows]) for raw in raws]
        table = table.with_frame(table.frame[rows])
    return Cleaned(cohort, features.recipe, raws, table, codebook)


def raw_columns(table: Table, codebook: Codebook, names: list[str]) -> list[Raw]:
    columns = (codebook.column(table, name) for name in names)
    return [
        Raw(each, each.cells(table.frame[each.name]), table.value_labels.get(each.name, {}))
        for each in columns
    ]


def _apply_exclusions(
    table: Table, data: dict[str, Any], codebook: Codebook, identifying: list[str]
) -> tuple[Table, dict[str, int]]:
    kept, flow = pd.Series(True, table.frame.index), {"rows in the table": len(table.frame)}
    for rule in data["exclude"]:
        leave = kept & meeting(table, rule, codebook, "data.exclude")
        text = exclusion_text(rule, identifying)
        flow[text] = flow.get(text, 0) + int(leave.sum())
        kept &= ~leave
    if not kept.any():
        raise InputError("no one is left after data.exclude." if len(kept) else "it has no rows.")
    return in_order(table, kept, data.get("id")), flow


def _aggregate(
    table: Table, codebook: Codebook, name: str, items: list[str], dropped: dict[str, str]
) -> Raw:
    """The mean of the items that each person answered."""
    if name in table:
        raise InputError(f'the aggregate "{name}" has the name of a column. Rename it.')
    for item in items:
        if "outcome" in dropped.get(table.spelling(item), ""):
            raise InputError(
                f'the aggregate "{name}" includes "{item}", which belongs to the outcome.'
            )
    answers = [
        numbers_only(codebook.cells(table, item), "An aggregate's items must be numbers.")
        for item in items
    ]
    return Raw(Column(name, name), pd.concat(answers, axis=1).mean(axis=1).rename(name), {})
