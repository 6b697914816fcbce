"""Write archive.zip."""

from strokerisk.archive import write_archive
from strokerisk.jobs import running

with running(snakemake) as settings:
    write_archive(snakemake.output[0], list(snakemake.input), settings)
