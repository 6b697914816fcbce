"""Who is in the cohort: joining tables by id, and applying the exclusions."""

import operator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from strokerisk.arrays import Indices
from strokerisk.cohort.codebook import Codebook, matching
from strokerisk.errors import InputError, counted, first_few, naming
from strokerisk.names import alternatives, lists_people, name_key
from strokerisk.reading.cells import as_numbers, refuse_rows
from strokerisk.reading.dates import times
from strokerisk.reading.table import Table


def positions(ids: pd.Series, among: pd.Series) -> Indices:
    """Where each id stands among some unique ones, or −1.

    007, 7 and 7.0 are one id, since formats differ in how they keep it, unless a table has several.
    """
    loose = [each.str.replace(r"^0*(\d+?)(\.0+)?$", r"\1", regex=True) for each in (ids, among)]
    if loose[0].nunique() == ids.nunique() and loose[1].is_unique:
        ids, among = loose
    return pd.Index(among).get_indexer(ids)


def ids_of(table: Table, name: str, unique: bool, remedy: str = "") -> pd.Series:
    ids = table[name]
    with naming(table.file):
        refuse_rows(ids.isna(), f'"{ids.name}" is missing', "Correct or exclude them.")
        if unique and ids.duplicated().any():
            repeated = first_few(ids[ids.duplicated()].unique()[:6])
            raise InputError(f'"{ids.name}" repeats ({repeated}). {remedy}')
    return ids


def refuse_unmatched(ids: pd.Series, problem: str, key: str) -> None:
    if len(distinct := ids.unique()):
        raise InputError(
            f"{problem}: {counted(len(distinct), 'id')} ({first_few(distinct[:6])}). If that is "
            f"expected, add unmatched: allow to its entry under {key}."
        ).about(key)


def read_people(data: dict[str, Any], codebook: Codebook) -> Table:
    """The study's table, with those under ``data.join`` beside it."""
    table = codebook.read(data)
    for source in data["join"]:
        table = _join(table, codebook.read(source), data["id"], source)
    return table


def _join(people: Table, other: Table, id_column: str, source: dict[str, Any]) -> Table:
    """Add another table's columns. No one is duplicated, and no one is lost in silence."""
    remedy = (
        "Joining it would duplicate people. A table with a row per event goes under outcome.events."
    )
    ids = people[id_column].fillna("")
    theirs = ids_of(other, source.get("id", id_column), True, remedy)
    rows = positions(ids, theirs)
    if source["unmatched"] == "refuse":
        refuse_unmatched(
            ids[(rows < 0) & (ids != "")],
            f"{other.file} lacks people of {people.file}",
            "data.join",
        )
        refuse_unmatched(
            theirs[~np.isin(np.arange(len(theirs)), rows)],
            f"{other.file} has people whom {people.file} lacks",
            "data.join",
        )
    left_out = {theirs.name, *(other.spelling(name, "data.join") for name in source["drop"])}
    added = other.frame.drop(columns=list(left_out))
    if shared := [name for name in added.columns if name in people]:
        raise InputError(
            f"{people.file} and {other.file} both have {first_few(shared)}. List each under drop, "
            "in that table's entry under data.join."
        )
    frame = pd.concat([people.frame, added.reindex(rows).set_axis(people.frame.index)], axis=1)
    described = ("labels", "value_labels", "missing_codes")
    return replace(
        people,
        frame=frame,
        **{key: getattr(other, key) | getattr(people, key) for key in described},
    )


def meeting(table: Table, rule: dict[str, Any], codebook: Codebook, key: str) -> pd.Series:
    """The rows that hold one of a rule's values, lie beyond one of its limits, or are missing."""
    found = pd.Series(False, table.frame.index)
    for name in filter(table.__contains__, alternatives(rule)):
        if "values" in rule:
            found |= matching(table, name, rule["values"], key)
        known = codebook.cells(table, name)
        if rule.get("missing"):
            found |= known.isna()
        for side, beyond in {"below": operator.lt, "above": operator.gt}.items():
            if side in rule:
                (values,), dated = times([known.mask(found)], codebook.date_format, "days")
                if dated != isinstance(limit := rule[side], str):
                    kind = "a date such as 2005-01-31" if dated else "a number"
                    raise InputError(f'{key} compares "{name}" with {limit}, but needs {kind}.')
                found |= beyond(values, np.datetime64(limit, "D").astype(float) if dated else limit)
    return found


def names_people(table: Table, name: str, id_column: str | None) -> bool:
    """Whether a column's values could each point to someone, as a record number's do."""
    column = table[name]
    is_id = name_key(name) == name_key(id_column or "")
    return is_id or column.nunique() > min(100, column.count() / 2)


def exclusion_text(rule: dict[str, Any], identifying: list[str]) -> str:
    """The rule in words. These are shared, so values that point to people are left out."""
    if lists_people(rule, identifying):
        return f"listed by {' or '.join(alternatives(rule))}"
    tests = [f"is {first_few(rule['values'])}"] if "values" in rule else []
    tests += [f"is {side} {rule[side]}" for side in ("below", "above") if side in rule]
    tests += ["is missing"] * rule.get("missing", False)
    return f"{' or '.join(alternatives(rule))} {' or '.join(tests)}"


def in_order(table: Table, kept: pd.Series, id_column: str | None) -> Table:
    """The kept rows, indexed by id and in its order, so that the file's order changes nothing."""
    rows = np.flatnonzero(kept)
    if id_column is None:
        return table.take(rows, pd.Index(rows))
    only_ids = table.with_frame(table[id_column].to_frame().take(rows))
    ids = ids_of(only_ids, id_column, True, "Keep one row per person; see data.exclude.")
    order = np.lexsort((ids.to_numpy(str), as_numbers(ids).to_numpy()))
    return table.take(rows[order], pd.Index(ids.iloc[order]))
