"""Check that the features which one key names survived cleaning."""

from strokerisk.jobs import running
from strokerisk.storage import load

with running(snakemake) as named:
    load(snakemake.input[0]).check_features(named)
