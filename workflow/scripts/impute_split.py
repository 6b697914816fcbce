"""Fill and standardise one split's training rows."""

from strokerisk.jobs import running
from strokerisk.steps.impute import impute_split
from strokerisk.storage import load, save

with running(snakemake) as step:
    split = int(snakemake.wildcards.split)
    needed = load(snakemake.input.needed)[split] if snakemake.input.needed else None
    preparation, imputed = impute_split(step, load(snakemake.input.training), needed)
    save(snakemake.output.preparation, preparation)
    save(snakemake.output.imputed, imputed)
