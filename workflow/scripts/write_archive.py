"""Write archive.zip."""

from strokerisk.archive import write_archive
from strokerisk.jobs import running
from strokerisk.storage import load

with running(snakemake) as settings:
    settings["identifying"] = load(snakemake.input.cohort).identifying
    write_archive(snakemake.output[0], list(snakemake.input.results), settings)
