"""Write the simulated cohort as a raw table with a dictionary."""

from strokerisk.cohort.simulate import simulate
from strokerisk.jobs import running

with running(snakemake):
    table, dictionary = simulate()
    table.to_csv(snakemake.output.table, index=False)
    dictionary.to_csv(snakemake.output.dictionary, index=False)
