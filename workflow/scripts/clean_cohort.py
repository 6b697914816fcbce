"""Clean a raw table, and log what was dropped."""

from strokerisk.cohort.clean import clean_file
from strokerisk.jobs import log, running
from strokerisk.storage import save

with running(snakemake) as settings:
    cohort, recipe = clean_file(snakemake.input.table, snakemake.input.get("dictionary"), settings)
    log.info("Kept %d people and %d features.", *cohort.X.shape)
    for column, reason in cohort.dropped.items():
        log.info("Left out %s: %s.", column, reason)
    save(snakemake.output.cohort, cohort)
    save(snakemake.output.recipe, recipe)
