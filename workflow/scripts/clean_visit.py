"""Clean one visit's table."""

from strokerisk.cohort.visits import visit_cohort
from strokerisk.jobs import running
from strokerisk.storage import load, save

with running(snakemake) as settings:
    save(snakemake.output[0], visit_cohort(load(snakemake.input.base), **settings["cleaning"]))
