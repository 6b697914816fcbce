"""Read subgroups, existing scores, or the people whom each split tests."""

from strokerisk.cohort.clean import clean
from strokerisk.cohort.extras import READERS
from strokerisk.errors import naming
from strokerisk.jobs import running
from strokerisk.storage import save

with running(snakemake) as settings:
    cleaned, read = clean(**settings["cleaning"]), READERS[snakemake.wildcards.kind]
    with naming(cleaned.table.file):
        columns = read(cleaned, settings["wanted"], settings["cleaning"]["min_count"])
    save(snakemake.output[0], {"ids": cleaned.cohort.ids, "columns": columns})
