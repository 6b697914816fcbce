"""Reading and cleaning."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.clock import timed
from benchmarks.tables import Row
from cohorts import write_study
from stages import cleaned


def cleaning(sample):
    """The sample's rows, repeated to 50,000. The peer only reads, so we may take 3× its time."""
    rows = np.arange(50_000) % len(sample.raw)
    raw = pd.DataFrame(sample.raw[rows]).add_prefix("x")
    raw = raw.assign(id=range(50_000), days=sample.y["time"][rows], cause=sample.y["status"][rows])
    with TemporaryDirectory() as folder:
        path = write_study(Path(folder), raw, data={"exclude": [], "missing_codes": {"x0": [-9]}})
        ours, cohort = timed(lambda: cleaned(path))
        theirs, _ = timed(lambda: pd.read_csv(path.with_suffix(".csv")))
    yield Row(
        "read and clean {:,} × {}".format(*cohort.X.shape),
        "`read_csv` alone",
        ours,
        theirs,
        0.33,
        "",
    )
