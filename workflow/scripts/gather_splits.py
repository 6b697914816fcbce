"""Put every split's fit in one file."""

from strokerisk.jobs import running
from strokerisk.storage import load, save

with running(snakemake):
    save(snakemake.output[0], [load(path) for path in snakemake.input])
