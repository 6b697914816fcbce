"""Write Table 2."""

from strokerisk.jobs import running
from strokerisk.report.imputation import imputation_table
from strokerisk.report.results import Results
from strokerisk.report.sheet import write_table
from strokerisk.storage import load

with running(snakemake) as settings:
    results = Results(snakemake.input.performance, snakemake.input.fits, settings)
    qualities = [load(path) for path in snakemake.input.qualities]
    figures, sheet = imputation_table(results, qualities)
    write_table(snakemake.output, figures, sheet, settings["notices"])
