"""Measure an imputer on hidden cells of the first split's training rows."""

from strokerisk.impute.quality import measure_quality
from strokerisk.jobs import running
from strokerisk.steps.build import build
from strokerisk.storage import load, save

with running(snakemake) as step:
    training = load(snakemake.input.training)
    needed = load(snakemake.input.needed)[0] if snakemake.input.needed else None
    imputer = build(step, training, needed)
    save(snakemake.output[0], measure_quality(imputer, training.X, training.folds))
