"""Write one of the tables that compare methods."""

from strokerisk.jobs import running
from strokerisk.report.comparisons import LAYOUTS
from strokerisk.report.results import Results
from strokerisk.report.sheet import write_table

with running(snakemake) as settings:
    results = Results(snakemake.input.performance, snakemake.input.fits, settings)
    figures, sheet = LAYOUTS[snakemake.wildcards.table](results, settings["methods"])
    write_table(snakemake.output, figures, sheet, settings["notices"])
