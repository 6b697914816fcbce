"""Fit the recommended model in one split."""

from strokerisk.jobs import running
from strokerisk.steps.recommend import fit_recommended
from strokerisk.storage import load, save

with running(snakemake) as settings:
    save(snakemake.output[0], fit_recommended(settings["seed"], load(snakemake.input[0])))
