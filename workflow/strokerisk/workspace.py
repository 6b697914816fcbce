"""Keeping a study's results folder to one study, one run at a time, and nothing stale."""

import fcntl
import json
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from strokerisk.errors import InputError

RECORDS = Path(".snakemake/strokerisk")
"""Beside Snakemake's own records, without which it cannot tell what is out of date.

So the first jobs take this file as an input, and rerun when it has had to be made anew.
"""
_held: list[IO[str]] = []


def folder_of(study: dict[str, Any]) -> Path:
    return Path("results", study["name"])


def check_owner(study: dict[str, Any]) -> None:
    """Refuse a study whose folder belongs to another file that still exists."""
    record = folder_of(study) / "private" / "study_file"
    owner = Path(record.read_text(encoding="utf-8")) if record.is_file() else None
    if owner and owner.is_file() and not owner.samefile(study["file"]):
        raise InputError(
            f"{study['file']} and {owner} would both write to {folder_of(study)}. Rename one, or "
            "run it from another folder."
        )


def claim(study: dict[str, Any], logs: dict[str, str]) -> None:
    """Take the folder for this run. ``logs`` gives the rule of each log that the run rests on.

    The lock is the system's, which a killed run gives up; Snakemake's own would outlive it.
    """
    private = folder_of(study) / "private"
    private.mkdir(parents=True, exist_ok=True)
    _held.append((private / "lock").open("w"))
    try:
        fcntl.flock(_held[-1], fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            f"another run is writing to {folder_of(study)}. Wait for it to end."
        ) from None
    (private / "study_file").write_text(study["file"], encoding="utf-8")
    (private / "jobs.json").write_text(json.dumps(logs), encoding="utf-8")
    for partial in folder_of(study).rglob(".*.partial"):
        partial.unlink()


def clear_stale(study: dict[str, Any], outputs: Iterable[str], pending: Iterable[str]) -> None:
    """Remove what earlier runs shared and no longer holds, but never a file of the user's own.

    That is each output that the study no longer has, and each that only a named target makes, if
    this run rewrites what it was made from.
    """
    folder = folder_of(study)
    planned = set(map(Path, outputs))
    rewritten = set(map(Path, pending))
    record = folder / "private" / "shared.json"
    earlier = (
        {folder / name for name in json.loads(record.read_text(encoding="utf-8"))}
        if record.is_file()
        else set()
    )
    stale = earlier - planned
    if stale or rewritten & planned:
        stale.add(folder / "archive.zip")
    if folder / "tables" / "performance.csv" in rewritten | stale:
        stale.add(folder / "tables" / "check_solver.csv")
    for path in stale - rewritten:
        path.unlink(missing_ok=True)
    names = sorted(str(path.relative_to(folder)) for path in planned)
    record.with_suffix(".new").write_text(json.dumps(names), encoding="utf-8")
    record.with_suffix(".new").replace(record)
