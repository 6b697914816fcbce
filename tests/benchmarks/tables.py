"""Results, as Markdown."""

from itertools import chain
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    peer: str
    ours: float
    theirs: float
    target: float | None
    accuracy: str


def duration(seconds):
    if seconds >= 100:
        return f"{seconds:,.0f} s"
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def print_table(header, rows):
    """In Markdown, a row as soon as it is measured."""
    print()
    for cells in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, cells)), "|", flush=True)
