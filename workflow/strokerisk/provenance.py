"""What a study's results were made from, with what, and at what cost."""

import json
import platform
import subprocess
from collections import defaultdict
from copy import deepcopy
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from strokerisk.fingerprint import file_digest
from strokerisk.home import LIBRARY, ROOT
from strokerisk.jobs import recorded_use
from strokerisk.names import lists_people

FORMAT = 1
WITHHELD = "ids withheld"
_CODE = ["Snakefile", "workflow", "envs", "profiles", "pyproject.toml"]


def provenance(
    settings: dict[str, Any], inputs: list[str], outputs: list[str], folder: Path
) -> dict[str, Any]:
    study = settings["study"]
    return {
        "format": FORMAT,
        "notices": settings["notices"]["always"],
        "study": study["name"],
        "inputs": {path: file_digest(Path(path)) for path in inputs},
        "settings": study,
        "seeds": settings["seeds"],
        "source": settings["source"],
        "packages": dict(
            sorted((each.name, each.version) for each in distributions() if each.name)
        ),
        "platform": {
            "python": platform.python_version(),
            "system": platform.platform(),
            "processor": platform.machine(),
        },
        "stages": _stages(folder),
        "outputs": {
            str(Path(path).relative_to(folder)): file_digest(Path(path)) for path in sorted(outputs)
        },
    }


def without_ids(study: dict[str, Any], identifying: list[str]) -> dict[str, Any]:
    """A copy in which a rule that lists people lists no one, and so cannot be run unawares."""
    study = deepcopy(study)
    for rule in study["data"].get("exclude", []):
        if lists_people(rule, identifying):
            rule["values"] = [WITHHELD]
    if (evaluation := study.get("evaluation", {})).get("column") in identifying:
        limits = [isinstance(each, dict) and "values" not in each for each in evaluation["test"]]
        evaluation["test"] = [
            each if kept else WITHHELD
            for each, kept in zip(evaluation["test"], limits, strict=True)
        ]
    return study


@cache
def source_state() -> dict[str, Any]:
    """The commit, and any change to the code since. An installed copy knows at most its commit."""
    if (ROOT / ".git").exists() and (commit := _git("rev-parse", "HEAD").strip()):
        untracked = _git("ls-files", "--others", "--exclude-standard", "--", *_CODE).splitlines()
        return {
            "commit": commit,
            "uncommitted_change": _git("diff", "HEAD", "--", *_CODE),
            "untracked_files": untracked,
        }
    installed = next(iter(distributions(name="strokerisk", path=[str(LIBRARY.parent)])), None)
    origin = json.loads((installed and installed.read_text("direct_url.json")) or "{}")
    return {"commit": origin.get("vcs_info", {}).get("commit_id"), "uncommitted_change": None}


def _git(*arguments: str) -> str:
    try:
        run = subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, check=False)
    except FileNotFoundError:
        return ""
    return run.stdout.decode(errors="replace")


def _stages(folder: Path) -> dict[str, dict[str, float]]:
    """By rule: the jobs, their total time, and the most memory that one of them held."""
    used = defaultdict(list)
    for log, rule in json.loads((folder / "private" / "jobs.json").read_bytes()).items():
        if use := recorded_use(Path(log)):
            used[rule].append(use)
    return {
        rule: {
            "jobs": len(jobs),
            "seconds": round(sum(job["seconds"] for job in jobs), 1),
            "peak_mb": max(job["peak_mb"] for job in jobs),
        }
        for rule, jobs in sorted(used.items())
    }
