"""Describe the cohort at each visit."""

from strokerisk.jobs import running
from strokerisk.report.sheet import write_table
from strokerisk.report.views import visit_table
from strokerisk.storage import load

with running(snakemake) as settings:
    figures, sheet = visit_table([load(path) for path in snakemake.input], settings)
    write_table(snakemake.output, figures, sheet, settings["notices"])
