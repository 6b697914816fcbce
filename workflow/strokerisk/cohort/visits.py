"""One visit's features, for those who reached the last visit free of the event."""

from typing import Any

import numpy as np
import pandas as pd

from strokerisk.cohort.clean import THE_TRUE_RISK, raw_columns
from strokerisk.cohort.codebook import Codebook, matching
from strokerisk.cohort.cohort import Cohort
from strokerisk.cohort.columns import reserved_columns
from strokerisk.cohort.features import Raw, make_features
from strokerisk.cohort.people import ids_of, positions, read_people
from strokerisk.errors import InputError, naming
from strokerisk.names import name_key
from strokerisk.reading.cells import refuse_rows
from strokerisk.reading.dates import times
from strokerisk.reading.table import Table


def visit_cohort(
    base: Cohort,
    number: int,
    visits: list[dict[str, Any]],
    data: dict[str, Any],
    outcome: dict[str, Any],
    min_count: int,
) -> Cohort:
    """Time runs from the last visit, whichever visit's features are asked for (``number``, from 1).

    Attending proves survival to that visit, so counting from an earlier one would credit everyone
    with time in which they could not have had the event.
    """
    codebook = Codebook(data)
    tables = [_rows_of(visit, base, data, codebook) for visit in visits]
    clocks = [
        _times(table, visit, base, data, outcome, codebook)
        for table, visit in zip(tables, visits, strict=True)
    ]
    for earlier, clock in enumerate(clocks[:-1], 1):
        later = pd.concat(clocks[earlier:], axis=1).min(axis=1)
        refuse_rows(
            clock > later,
            f"Visit {earlier} comes after a later one",
            "List the visits in order of time.",
        )

    landmark = np.fmax(clocks[-1].to_numpy(), base.start)
    remaining = (base.start + base.time - landmark).round(9)
    attended = pd.Index(base.ids).isin(tables[-1].frame.index)  # np.isin would try every pair
    free = (remaining > 0) | ((remaining == 0) & ~(base.event & (landmark > base.start)))
    cohort = base._replace(time=remaining, start=landmark, true_risk=None)
    cohort = cohort.of(attended, "missed the last visit")
    cohort = cohort.of(free[attended], "follow-up ended by the last visit")
    if not len(cohort.ids):
        raise InputError(
            "No one attended the last of the visits while free of the event. Check its rows and "
            "its time."
        )

    never = {
        *reserved_columns(data, outcome),
        *(name_key(n) for n, why in base.dropped.items() if why == THE_TRUE_RISK),
    }
    never |= {name_key(name) for visit in visits for name in _own_columns(visit)}
    latest: dict[str, pd.Series] = {}
    members = pd.Index(cohort.ids, name=data["id"])
    for visit in visits[:number]:
        table = tables.pop(0)  # so that it is freed once its values are carried
        left_out = never | {name_key(table.spelling(name, "visits")) for name in visit["drop"]}
        names = [
            n for n in table.frame if name_key(n) not in left_out and table.frame[n].notna().any()
        ]
        table = table.with_frame(table.frame.reindex(members))
        raws = [_carried(raw, latest, visit) for raw in raw_columns(table, codebook, names)]
    with naming(f"{table.file}, visit {number}"):
        return cohort._replace(**make_features(raws, data, min_count, {}).fields())


def _carried(raw: Raw, latest: dict[str, pd.Series], visit: dict[str, Any]) -> Raw:
    """A gap takes the person's latest earlier value. ``latest`` is brought up to date."""
    own, key = raw.cells, name_key(raw.column.name)
    carried = own.where(own.notna(), latest[key]) if key in latest else own
    latest[key] = carried
    return raw._replace(cells=carried if visit["carry_forward"] else own)


def _own_columns(visit: dict[str, Any]) -> list[str]:
    names = [visit.get("id"), visit.get("time"), visit.get("rows", {}).get("column")]
    return [name for name in names if isinstance(name, str)]


def _rows_of(
    visit: dict[str, Any], base: Cohort, data: dict[str, Any], codebook: Codebook
) -> Table:
    """A row for each member of the cohort who attended, indexed by id."""
    table = codebook.read(visit) if "table" in visit else read_people(data, codebook)
    with naming(table.file):
        if rule := visit.get("rows"):
            table.spelling(rule["column"], "visits")
            table = table.with_frame(
                table.frame[matching(table, rule["column"], rule["values"], "visits")]
            )
        remedy = (
            "A visit has one row per person: pick them out with rows, in its entry under visits."
        )
        rows = positions(
            ids_of(table, visit.get("id", data["id"]), True, remedy),
            pd.Series(base.ids, dtype=object),
        )
        if not (rows >= 0).any():
            raise InputError("one of the visits has no row for anyone in the cohort.")
    attending = np.flatnonzero(rows >= 0)
    return table.take(attending, pd.Index(base.ids[rows[attending]], name=data["id"]))


def _times(
    table: Table,
    visit: dict[str, Any],
    base: Cohort,
    data: dict[str, Any],
    outcome: dict[str, Any],
    codebook: Codebook,
) -> pd.Series:
    """When each member of the cohort attended; NaN if they did not, or the study does not say."""
    time, everyone = visit.get("time", np.nan), pd.Index(base.ids, name=data["id"])
    if not isinstance(time, str):
        return pd.Series(base.start + time, everyone).where(everyone.isin(table.frame.index))
    with naming(table.file):
        cells = codebook.cells(table, table.spelling(time, "visits"))
        refuse_rows(cells.isna(), f'"{time}" is missing', "Correct them, or exclude those people.")
        (clock,), dated = times([cells], data.get("date_format"), outcome["unit"])
        if dated != base.dated:
            raise InputError(f'"{time}" and outcome.time must be both dates or both numbers.')
    return clock.reindex(everyone)
