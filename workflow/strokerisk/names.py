"""When two names are the same column. It imports nothing heavy, so every job can afford it."""

from collections.abc import Iterable
from typing import Any
from unicodedata import normalize


def squeezed(text: str) -> str:
    """Without padding, and with each accented letter written one way."""
    return normalize("NFC", " ".join(text.split()))


def name_key(name: str) -> str:
    """Column names match whatever their letter case and padding."""
    return squeezed(name).casefold()


def among(names: Iterable[str], wanted: Iterable[str]) -> list[bool]:
    """Whether each name is one of those wanted."""
    keys = set(map(name_key, wanted))
    return [name_key(name) in keys for name in names]


def alternatives(rule: dict[str, Any]) -> list[str]:
    """An exclusion's column, or its several."""
    return [rule["column"]] if isinstance(rule["column"], str) else rule["column"]


def lists_people(rule: dict[str, Any], identifying: list[str]) -> bool:
    """Whether an exclusion's values could point to people, and so may not be shared."""
    return "values" in rule and bool(set(alternatives(rule)) & set(identifying))
