"""Fill and standardise one split's training rows."""

from strokerisk.jobs import running
from strokerisk.steps.impute import impute_split
from strokerisk.storage import load, save

with running(snakemake) as step:
    needed = load(snakemake.input.needed) if snakemake.input.needed else None
    if isinstance(needed, list):  # a selection covers every split
        needed = needed[int(snakemake.wildcards.split)]
    preparation, imputed = impute_split(step, load(snakemake.input.training), needed)
    save(snakemake.output.preparation, preparation)
    save(snakemake.output.imputed, imputed)
