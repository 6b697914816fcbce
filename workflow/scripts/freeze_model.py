"""Refit one method on everyone, and write model.json."""

import json
from pathlib import Path

import numpy as np

from strokerisk.frozen.freeze import freeze
from strokerisk.jobs import running
from strokerisk.steps.split import training_rows
from strokerisk.storage import load

with running(snakemake) as settings:
    cohort = load(snakemake.input.cohort)
    parting = {key: settings[key] for key in ("horizon", "censoring", "folds", "seed")}
    everyone = training_rows(cohort, np.ones(len(cohort.ids), bool), **parting)
    del cohort  # a second copy of the features
    content = freeze(everyone, load(snakemake.input.recipe), settings)
    Path(snakemake.output[0]).write_text(
        json.dumps(content, allow_nan=False) + "\n", encoding="utf-8"
    )
