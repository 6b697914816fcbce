"""Write a frozen linear model's equation."""

from strokerisk.clinical.drivers import equation_table
from strokerisk.frozen.model import load_model
from strokerisk.jobs import running
from strokerisk.report.sheet import write_table

with running(snakemake) as notices:
    figures, sheet = equation_table(load_model(snakemake.input[0]).content)
    write_table(snakemake.output, figures, sheet, notices)
