"""Check that each hand-picked column survived cleaning."""

from strokerisk.cohort.columns import check_hand_picked
from strokerisk.jobs import running
from strokerisk.storage import load

with running(snakemake) as settings:
    cohort = load(snakemake.input.cohort)
    check_hand_picked(settings["manual_features"], cohort.sources, cohort.dropped)
