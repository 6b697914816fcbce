"""When each person's follow-up started and ended, and how."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.cohort.codebook import Codebook, matching
from strokerisk.cohort.columns import time_columns
from strokerisk.cohort.people import ids_of, positions, refuse_unmatched
from strokerisk.errors import InputError
from strokerisk.reading.cells import CORRECT_OR_EXCLUDE, refuse_rows
from strokerisk.reading.dates import times
from strokerisk.reading.table import Table


class FollowUp(NamedTuple):
    """A cohort's follow-up.

    Attributes:
        people: ``start`` and ``end`` on the study's clock, ``event``, ``competing``, and
            ``earlier`` for those whom an event before the start excludes.
        dated: whether that clock is the calendar's.
    """

    people: pd.DataFrame
    dated: bool


def follow_up(
    table: Table,
    everyone: pd.Series | None,
    data: dict[str, Any],
    outcome: dict[str, Any],
    codebook: Codebook,
) -> FollowUp:
    """``everyone`` holds the ids before any exclusion, to check an events table's against."""
    names, events = time_columns(outcome), None
    if source := outcome.get("events"):
        events = _own_events(
            codebook.read(source), table, everyone, source.get("id", data["id"]), source
        )
    holders = [table if name in table or events is None else events for name in names]
    columns = [codebook.cells(holder, name) for holder, name in zip(holders, names, strict=True)]
    if source and events:
        columns.append(codebook.cells(events, source["time"]))
    clocks, dated = times(columns, data.get("date_format"), outcome["unit"])
    if dated and len(names) == 1:
        raise InputError(f'"{names[0]}" holds dates. Give outcome.time as {{from: …, to: …}}.')
    limits = [
        clock.groupby(level=0).max().reindex(table.frame.index) for clock in clocks[: len(names)]
    ]
    start, end = limits[0] if len(names) > 1 else pd.Series(0.0, table.frame.index), limits[-1]
    _require(start, names[0])

    earlier = pd.Series(False, start.index)
    if source and events:
        end, event, competing, earlier = _first_events(
            events, clocks[-1], start, end, outcome, codebook
        )
    else:
        event, competing = _endings(table, outcome, codebook, complete=True)
    _require(end, names[-1])
    problem = (
        f'"{names[-1]}" is before "{names[0]}"' if len(names) > 1 else f'"{names[0]}" is negative'
    )
    refuse_rows((end < start) & ~earlier, problem, CORRECT_OR_EXCLUDE)
    people = {
        "start": start,
        "end": end,
        "event": event,
        "competing": competing & ~event,
        "earlier": earlier,
    }
    return FollowUp(pd.DataFrame(people), dated)


def _require(cells: pd.Series, name: str, needed: pd.Series | bool = True) -> None:
    refuse_rows(cells.isna() & needed, f'"{name}" is missing', CORRECT_OR_EXCLUDE)


def _endings(
    table: Table, outcome: dict[str, Any], codebook: Codebook, complete: bool
) -> tuple[pd.Series, pd.Series]:
    """The rows that hold the event, and those that hold a competing one."""
    found = {kind: pd.Series(False, table.frame.index) for kind in ("event", "competing")}
    for kind in filter(outcome.__contains__, found):
        rule = outcome[kind]
        if complete:
            _require(codebook.cells(table, rule["column"]), rule["column"], ~found["event"])
        holds = matching(table, rule["column"], rule["values"], f"outcome.{kind}")
        for name, values in rule.get("where", {}).items():
            _require(codebook.cells(table, name), name, holds)
            holds &= matching(table, name, values, f"outcome.{kind}.where")
        found[kind] = holds
    return found["event"], found["competing"]


def _own_events(
    events: Table, people: Table, everyone: pd.Series, id_column: str, source: dict[str, Any]
) -> Table:
    """The rows of those in the cohort, indexed by their ids as the cohort spells them."""
    ids = ids_of(events, id_column, unique=False)
    if source["unmatched"] == "refuse":
        unknown = ids[positions(ids, everyone.dropna().drop_duplicates()) < 0]
        refuse_unmatched(
            unknown, f"{events.file} has people whom {people.file} lacks", "outcome.events"
        )
    rows = positions(ids, people.frame.index.to_series())
    return events.with_frame(events.frame[rows >= 0].set_axis(people.frame.index[rows[rows >= 0]]))


def _first_events(
    events: Table,
    time: pd.Series,
    start: pd.Series,
    end: pd.Series,
    outcome: dict[str, Any],
    codebook: Codebook,
) -> tuple[pd.Series, pd.Series, pd.Series, pd.Series]:
    """Follow-up ends at the first event of either kind. One after its stated end is not counted."""
    source, kinds = outcome["events"], _endings(events, outcome, codebook, complete=False)
    _require(time, source["time"], kinds[0] | kinds[1])
    before = (kinds[0] | kinds[1]) & (time < start.loc[time.index].to_numpy())
    if source["earlier"] == "refuse":
        remedy = "Set outcome.events.earlier to exclude or ignore."
        refuse_rows(before, f"{events.file} has an event before follow-up starts", remedy)
    event_time, competing_time = (
        time[kind & ~before].groupby(level=0).min().reindex(start.index) for kind in kinds
    )
    earlier = pd.Series(
        start.index.isin(time.index[before]) & (source["earlier"] == "exclude"), start.index
    )
    end = np.fmin(end, np.fmin(event_time, competing_time))
    return end, event_time == end, competing_time == end, earlier
