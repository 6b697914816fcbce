"""Running the workflow as a user does, and reading what it used."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from strokerisk.home import ROOT

BIN = Path(sys.executable).parent


class Run(NamedTuple):
    """``stages`` is as in provenance.json, and ``disk`` is in bytes."""

    seconds: float
    stages: dict
    disk: int

    @property
    def largest(self):
        """The rule that held the most memory, and how many bytes that was."""
        rule = max(self.stages, key=lambda rule: self.stages[rule]["peak_mb"])
        return rule, self.stages[rule]["peak_mb"] * 1e6


def command(folder, program, *arguments):
    """Its wall time, from the start of Python to its end."""
    start = time.perf_counter()
    done = subprocess.run(
        [BIN / program, *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT / "workflow")},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def run(study, folder, cores=2):
    folder.mkdir(parents=True, exist_ok=True)
    seconds = command(folder, "strokerisk", "run", study, "--cores", cores)
    results = folder / "results" / study.stem
    stages = json.loads((results / "provenance.json").read_bytes())["stages"]
    return Run(seconds, stages, sum(path.stat().st_size for path in results.rglob("*")))
