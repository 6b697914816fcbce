"""Fit the recommended model in every split."""

from functools import partial

from strokerisk.jobs import for_each_split, running
from strokerisk.steps.recommend import fit_recommended
from strokerisk.storage import load, save

with running(snakemake) as settings:
    work = partial(fit_recommended, settings["seed"])
    save(snakemake.output[0], for_each_split(work, snakemake.threads, map(load, snakemake.input)))
