"""Fit the Cox-SVM in every split."""

from strokerisk.jobs import running
from strokerisk.steps.cox_svm import fit_cox_svm
from strokerisk.storage import load, save

with running(snakemake) as step:
    by_split = zip(*map(load, snakemake.input.hazards), strict=True)
    fits = [
        fit_cox_svm(step, load(training), dict(zip(step["parts"], hazards, strict=True)))
        for training, hazards in zip(snakemake.input.training, by_split, strict=True)
    ]
    save(snakemake.output[0], fits)
