"""The part that each column plays in a study, checked against a table's header."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from strokerisk.errors import InputError, did_you_mean, first_few


def reserved_columns(data: dict[str, Any], outcome: dict[str, Any]) -> dict[str, str]:
    """The columns that are never features, each with the key that says so."""
    time = outcome["time"]
    roles = {
        "data.drop": data["drop"],
        "data.exclude": [rule["column"] for rule in data["exclude"]],
        "outcome.competing": [outcome["competing"]["column"]] if "competing" in outcome else [],
        "outcome.event": [outcome["event"]["column"]],
        "outcome.time": [time] if isinstance(time, str) else list(time.values()),
        "data.id": [data["id"]] if "id" in data else [],
    }
    return {name: key for key, names in roles.items() for name in names}


def check_columns(path: str, header: Iterable[str], study: dict[str, Any]) -> None:
    """Refuse a study that names a column which the table lacks."""
    data, present = study["data"], list(header)
    named = dict.fromkeys(study.get("manual_features", []), "manual_features")
    for key in ("categorical", "fill", "missing_codes"):
        named |= dict.fromkeys(data[key], f"data.{key}")
    for name, key in (named | reserved_columns(data, study["outcome"])).items():
        if name not in present:
            advice = did_you_mean(name, present) or f" Its columns are {first_few(present)}."
            if len(present) == 1:
                advice = " It reads as one column: the first line must hold names, between commas."
            raise InputError(
                f'{Path(path).name} has no column "{name}", which {key} names.{advice}'
            )


def check_hand_picked(names: list[str], kept: list[str], dropped: dict[str, str]) -> None:
    """Refuse a hand-picked column that gives no feature."""
    for name in names:
        if name in dropped:
            raise InputError(
                f'manual_features names "{name}", which is not a feature: it is {dropped[name]}.'
            )
        if name not in kept:
            advice = did_you_mean(name, kept)
            raise InputError(f'manual_features names "{name}", which the table lacks.{advice}')
