"""The cohorts to time on, and the clock."""

import json
import time
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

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


def samples(folder: Path):
    yield "simulated", Sample(Split(simulated(folder)))
    if NHANES.is_dir():
        (folder / "nhanes.yaml").write_text(json.dumps(nhanes_study()))
        yield "NHANES", Sample(Split(folder / "nhanes.yaml"))
    else:
        print(f"Skipping NHANES: {NHANES} is absent.")


def timed(work):
    """The median of 3 to 25 runs after a first that is not counted; and the result."""
    result, times = work(), []
    while len(times) < 3 or (sum(times) < 1 and len(times) < 25):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times)), result
