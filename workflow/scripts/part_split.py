"""Part one split into its training and its test rows."""

from strokerisk.jobs import running
from strokerisk.steps.split import part_split
from strokerisk.storage import load, save

with running(snakemake) as settings:
    cohort, splits = load(snakemake.input.cohort), load(snakemake.input.splits)
    training, test = part_split(cohort, splits, int(snakemake.wildcards.split), **settings)
    save(snakemake.output.training, training)
    save(snakemake.output.test, test)
