"""The cohorts to time on."""

import json
from functools import cached_property
from pathlib import Path

from benchmarks.shapes import SHAPES
from cohorts import NHANES, nhanes_study
from stages import Split, simulated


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
