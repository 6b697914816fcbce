"""Score every split's test rows with every method."""

from strokerisk.jobs import running
from strokerisk.report.sheet import write_csv
from strokerisk.steps.score import score_splits
from strokerisk.storage import load

with running(snakemake) as settings:
    fits = dict(zip(settings["methods"], map(load, snakemake.input.fits), strict=True))
    imputers = {method.split("+")[0] for method in fits}
    scored = score_splits(
        (
            load(test),
            {imputer: load(snakemake.input[imputer][split]) for imputer in imputers},
            {method: by_split[split] for method, by_split in fits.items()},
        )
        for split, test in enumerate(snakemake.input.tests)
    )
    for name, table in scored._asdict().items():
        write_csv(snakemake.output[name], table, settings["stamp"])
