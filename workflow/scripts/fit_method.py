"""Tune and fit one method in every split."""

from functools import partial
from itertools import repeat

from strokerisk.jobs import for_each_split, running
from strokerisk.steps.fit import fit_split
from strokerisk.storage import load, save

with running(snakemake) as step:
    trainings, selectors = snakemake.input.training, load(snakemake.input.selection)
    shared = load(snakemake.input.shared) if snakemake.input.shared else repeat(None)
    fits = for_each_split(partial(fit_split, step), snakemake.threads, trainings, selectors, shared)
    save(snakemake.output[0], fits)
