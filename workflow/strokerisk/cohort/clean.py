"""Cleaning. No step of it lets the outcome bear on a feature."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from strokerisk.cohort.cohort import Cohort
from strokerisk.cohort.columns import check_columns, reserved_columns
from strokerisk.cohort.people import by_id, excluded, follow_up
from strokerisk.cohort.read import Dictionary, read_dictionary, read_table
from strokerisk.cohort.recipe import Column, learn
from strokerisk.errors import InputError


def clean_file(
    path: str, dictionary: str | None, settings: dict[str, Any]
) -> tuple[Cohort, list[Column]]:
    """The cohort, and the recipe that made its features."""
    table = read_table(path, as_text=[settings["data"].get("id")])
    described = read_dictionary(dictionary)
    check_columns(path, table.columns, settings)
    try:
        return clean(table, described, **settings)
    except InputError as error:
        raise InputError(f"{Path(path).name}: {error}") from None


def clean(
    table: pd.DataFrame,
    dictionary: Dictionary,
    data: dict[str, Any],
    outcome: dict[str, Any],
    true_risk: str | None = None,
) -> tuple[Cohort, list[Column]]:
    """Exclude, sort, fill, blank the missing codes, drop what is empty or constant, and encode."""
    columns = {
        name: Column(
            name,
            dictionary.labels.get(name, name),
            data["fill"].get(name),
            dictionary.missing_codes.get(name, []) + data["missing_codes"].get(name, []),
        )
        for name in sorted(table.columns)
    }
    for rule in data["exclude"]:
        name = rule["column"]
        table = table[~excluded(table[name], rule, columns[name].missing_codes or [])]
    if table.empty:
        raise InputError(
            "no one is left after data.exclude." if data["exclude"] else "it has no rows."
        )
    table = by_id(table, data.get("id"))

    reserved = reserved_columns(data, outcome)
    ends = follow_up(pd.DataFrame({n: columns[n].cells(table[n]) for n in reserved}), outcome)
    dropped = {name: f"named under {key}" for name, key in reserved.items()}
    if true_risk:
        dropped[true_risk] = "the true risk"
    recipe = []
    for name in (name for name in columns if name not in dropped):
        learnt = learn(columns[name], table[name], name in data["categorical"], data["max_missing"])
        if isinstance(learnt, str):
            dropped[name] = learnt
        else:
            recipe.append(learnt)
    if not recipe:
        raise InputError("no feature is left. See data.drop and data.max_missing.")

    features = [(*feature, column.name) for column in recipe for feature in column.features]
    names, labels, sources = map(list, zip(*features, strict=True))
    cohort = Cohort(
        ids=table.index.to_numpy().astype(str),
        time=ends["time"].to_numpy(),
        event=ends["event"].to_numpy(),
        competing=ends["competing"].to_numpy(),
        X=np.vstack([column.apply(table[column.name]).T for column in recipe]).T.copy(),
        names=names,
        labels=labels,
        sources=sources,
        dropped=dropped,
        true_risk=table[true_risk].to_numpy() if true_risk else None,
    )
    return cohort, recipe
