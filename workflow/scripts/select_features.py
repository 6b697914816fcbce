"""Fit one selector in every split."""

from functools import partial
from itertools import repeat

from strokerisk.jobs import for_each_split, running
from strokerisk.steps.select import select_split
from strokerisk.storage import load, save

with running(snakemake) as step:
    trainings = snakemake.input.training
    needed = load(snakemake.input.needed) if snakemake.input.needed else repeat(None)
    selectors = for_each_split(partial(select_split, step), snakemake.threads, trainings, needed)
    save(snakemake.output[0], selectors)
