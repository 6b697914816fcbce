"""The part that each column plays in a study, checked against its tables' headers."""

from typing import Any

import pandas as pd

from strokerisk.names import alternatives, name_key
from strokerisk.reading.read import read_table
from strokerisk.reading.table import Table


def time_columns(outcome: dict[str, Any]) -> list[str]:
    """Where follow-up ends, after where it starts if the study says."""
    time = outcome["time"]
    return [time] if isinstance(time, str) else [time["from"], time["to"]]


def ending_columns(outcome: dict[str, Any]) -> dict[str, str]:
    """The columns that say how follow-up ended, each with its key."""
    kinds = [kind for kind in ("competing", "event") if kind in outcome]
    rules = {f"outcome.{kind}": outcome[kind] for kind in kinds}
    return {
        name: key
        for key, rule in rules.items()
        for name in [rule["column"], *rule.get("where", {})]
    }


def reserved_columns(data: dict[str, Any], outcome: dict[str, Any]) -> dict[str, str]:
    """The columns that are never features, by ``name_key``, each with the key that says so."""
    roles = dict.fromkeys(data["drop"], "data.drop") | data["set_aside"]
    roles |= {name: "data.exclude" for rule in data["exclude"] for name in alternatives(rule)}
    roles |= ending_columns(outcome) | dict.fromkeys(time_columns(outcome), "outcome.time")
    if "events" in outcome:
        roles[outcome["events"]["time"]] = "outcome.events"
    if "id" in data:
        roles[data["id"]] = "data.id"
    return {name_key(name): key for name, key in roles.items()}


def check_headers(study: dict[str, Any], also: dict[str, str]) -> None:
    """Refuse a study that names a column its tables lack. ``also`` maps more names to keys."""
    data, outcome = study["data"], study["outcome"]

    def header(source: dict[str, Any], key: str) -> Table:
        table = read_table(source, header_only=True)
        if "id" in data:
            table.spelling(source.get("id", data["id"]), key)
        return table

    people = _side_by_side(
        [header(data, "data.id"), *(header(each, "data.join") for each in data["join"])]
    )
    events = header(outcome["events"], "outcome.events") if "events" in outcome else people
    visits = [
        header(visit if "table" in visit else data, "visits") for visit in study.get("visits", [])
    ]
    anywhere = _side_by_side([people, events, *visits])
    if "events" in outcome:
        events.spelling(outcome["events"]["time"], "outcome.events.time")
    for name, key in ending_columns(outcome).items():
        events.spelling(name, key)
    for name in time_columns(outcome):
        (events if name in events else people).spelling(name, "outcome.time")
    for rule in data["exclude"]:
        names = alternatives(rule)
        people.spelling(next((name for name in names if name in people), names[0]), "data.exclude")
    for key in ("drop", "categorical", "fill", "missing_codes"):
        for name in data[key]:
            anywhere.spelling(name, f"data.{key}")
    items = {
        item: "data.aggregates" for group in data.get("aggregates", {}).values() for item in group
    }
    for name, key in (items | data["set_aside"] | also).items():
        people.spelling(name, key)


def _side_by_side(tables: list[Table]) -> Table:
    files = dict.fromkeys(file for table in tables for file in table.file.split(" with "))
    names = {name_key(name): name for table in tables for name in table.frame.columns}
    return Table(" with ".join(files), pd.DataFrame(columns=list(names.values())))
