"""Fetch the Framingham teaching data."""

from strokerisk.cohort.framingham import write_framingham
from strokerisk.jobs import running

with running(snakemake):
    write_framingham(snakemake.output.table, snakemake.output.dictionary)
