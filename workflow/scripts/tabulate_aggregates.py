"""Describe the aggregated features."""

from strokerisk.jobs import running
from strokerisk.report.sheet import write_table
from strokerisk.report.views import aggregate_table
from strokerisk.storage import load

with running(snakemake) as settings:
    figures, sheet = aggregate_table(load(snakemake.input[0]), settings)
    write_table(snakemake.output, figures, sheet, settings["notices"])
