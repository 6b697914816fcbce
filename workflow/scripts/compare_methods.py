"""Write one of the tables that compare methods."""

from strokerisk.jobs import running
from strokerisk.report.comparisons import by_method, by_selector_and_model
from strokerisk.report.results import Results
from strokerisk.report.sheet import write_table

with running(snakemake) as settings:
    results = Results(snakemake.input.performance, snakemake.input.fits, settings)
    lay_out = (
        by_selector_and_model if snakemake.wildcards.table == "table3_selection" else by_method
    )
    write_table(snakemake.output, *lay_out(results), settings["notices"])
