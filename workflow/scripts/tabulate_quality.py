"""Write the table of every imputer's errors."""

from strokerisk.jobs import running
from strokerisk.report.imputation import quality_table
from strokerisk.report.sheet import write_table
from strokerisk.storage import load

with running(snakemake) as settings:
    figures, sheet = quality_table(settings, [load(path) for path in snakemake.input])
    write_table(snakemake.output, figures, sheet, settings["notices"])
