"""Score every split's test rows with every method."""

from strokerisk.jobs import running
from strokerisk.report.sheet import write_csv
from strokerisk.steps.score import Fitted, score_splits
from strokerisk.storage import load

with running(snakemake) as settings:
    fits = dict(zip(settings["methods"], map(load, snakemake.input.fits), strict=True))
    files = {tuple(name.split("_", 2)): paths for name, paths in snakemake.input.items()}
    scored = score_splits(
        Fitted(
            {key[1]: load(paths[split]) for key, paths in files.items() if key[0] == "test"},
            {key[1:]: load(paths[split]) for key, paths in files.items() if key[0] == "prepare"},
            dict(zip(fits, of_split, strict=True)),
        )
        for split, of_split in enumerate(zip(*fits.values(), strict=True))
    )
    for name, table in scored._asdict().items():
        write_csv(snakemake.output[name], table, settings["stamp"])
