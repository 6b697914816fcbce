"""Clean the raw tables, and log what was left out."""

from strokerisk.cohort.clean import clean
from strokerisk.cohort.columns import check_headers
from strokerisk.jobs import log, running
from strokerisk.storage import save

with running(snakemake) as settings:
    if "builtin" in settings["cleaning"]["data"]:
        check_headers(settings["cleaning"], {})
    cohort, recipe, raws, *_ = clean(**settings["cleaning"])
    log.info("Kept %d people and %d features.", *cohort.X.shape)
    for name, reason in cohort.dropped.items():
        log.info("Left out %s: it is %s.", name, reason)
    cells = {raw.column.name: raw.cells for raw in raws}
    for column in (column for column in recipe if column.levels):
        if people := column.other_levels(cells[column.name]):
            log.info("%s: %d people have a level too rare for an indicator.", column.name, people)
    save(snakemake.output.cohort, cohort)
    save(snakemake.output.recipe, recipe)
