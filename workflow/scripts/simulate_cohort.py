"""Write the simulated cohort as raw tables with a dictionary."""

from strokerisk.cohort.simulate import simulate
from strokerisk.jobs import running

with running(snakemake):
    for name, table in simulate()._asdict().items():
        table.to_csv(snakemake.output[name], index=False)
