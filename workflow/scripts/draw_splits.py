"""Draw the splits that all methods share."""

from strokerisk.jobs import running
from strokerisk.steps.split import draw_splits
from strokerisk.storage import load, save

with running(snakemake) as settings:
    by_column = load(snakemake.input.by_column[0])["columns"] if snakemake.input.by_column else None
    save(
        snakemake.output[0],
        draw_splits(load(snakemake.input.cohort), **settings, by_column=by_column),
    )
