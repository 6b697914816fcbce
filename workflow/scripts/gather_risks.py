"""Put the test rows' risks beside their outcomes."""

import numpy as np
import pandas as pd

from strokerisk.clinical.validation import Tested
from strokerisk.jobs import running
from strokerisk.storage import load, save

with running(snakemake) as settings:
    tests = [load(path) for path in snakemake.input.tests]
    # Each method's rows are in the order of the splits, and of each split's test rows.
    rows = pd.read_csv(
        snakemake.input.predictions, usecols=["method", "risk"], float_precision="round_trip"
    )
    tested = Tested(
        np.concatenate([test.ids for test in tests]),
        np.repeat(np.arange(len(tests)), [len(test.ids) for test in tests]),
        np.concatenate([test.y for test in tests]),
        {name: rows["risk"][rows["method"] == name].to_numpy() for name in settings["methods"]},
        doubts=[],
    )
    save(snakemake.output[0], tested)
