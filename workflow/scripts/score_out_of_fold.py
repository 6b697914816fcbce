"""Score every split's training rows out of fold, with one method."""

from functools import partial

from strokerisk.jobs import for_each_split, running
from strokerisk.steps.chain import out_of_fold_scores
from strokerisk.storage import save

with running(snakemake) as settings:
    work = partial(out_of_fold_scores, settings["chain"], settings["seed"])
    save(snakemake.output[0], for_each_split(work, snakemake.threads, snakemake.input.training))
