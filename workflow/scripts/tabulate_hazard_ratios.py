"""Write the hand-picked features' hazard ratios."""

from strokerisk.jobs import running
from strokerisk.report.hazard_ratios import hazard_ratio_table
from strokerisk.report.sheet import write_table
from strokerisk.storage import load

with running(snakemake) as settings:
    figures, sheet = hazard_ratio_table(load(snakemake.input.cohort), settings)
    write_table(snakemake.output, figures, sheet, settings["notices"])
