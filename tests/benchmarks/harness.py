"""The cohorts to time on, and the clock."""

import json
import time
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.shapes import SHAPES
from cohorts import NHANES, nhanes_study
from stages import Split, simulated


class Row(NamedTuple):
    work: str
    peer: str
    ours: float
    theirs: float
    target: float | None
    accuracy: str


class Sample:
    """The training rows of a study's first split."""

    def __init__(self, split):
        self.split, self.raw = split, split.training.X
        self.X, self.y, self.folds = split["median"][1][:3]

    def best(self, count):
        """The leading features by conservative mean."""
        return self.X.take(self.split["median+cm"].ranking_[:count], axis=1)

    @cached_property
    def prefiltered(self):
        return self.split["median+l1lr"].ranking_[:200]


def samples(folder: Path, shapes):
    """The named ``shapes``; by default, the simulated study and NHANES."""
    for name in shapes:
        yield name, Sample(Split(SHAPES[name].write_study(folder / name)))
    if shapes:
        return
    yield "simulated", Sample(Split(simulated(folder)))
    if NHANES.is_dir():
        (folder / "nhanes.yaml").write_text(json.dumps(nhanes_study()))
        yield "NHANES", Sample(Split(folder / "nhanes.yaml"))
    else:
        print(f"Skipping NHANES: {NHANES} is absent.")


def duration(seconds):
    if seconds >= 100:
        return f"{seconds:,.0f} s"
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def print_table(header, rows):
    """In Markdown, a row as soon as it is measured."""
    print()
    for cells in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, cells)), "|", flush=True)


def timed(work, runs=3):
    """The median of at least ``runs`` runs, after a first that is not counted; and the result.

    A run of over three seconds has little to warm up, and is counted.
    """
    times = []
    while len(times) <= runs or (sum(times) < 1 and len(times) < 25):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if min(times) > 3 and len(times) >= min(runs, 2):
            return float(np.median(times)), result
    return float(np.median(times[1:])), result
