"""Score every split's test rows with every method."""

from strokerisk.jobs import running
from strokerisk.methods import EXISTING
from strokerisk.metrics.calibration import calibrate
from strokerisk.report.sheet import write_csv
from strokerisk.steps.score import Fitted, score_splits
from strokerisk.storage import load


def fitted(split: int) -> Fitted:
    own = {name: by_split[split] for name, by_split in fits.items()}
    y = load(given.training[split]).y if held_out else None
    return Fitted(
        {key[1]: load(paths[split]) for key, paths in files.items() if key[0] == "test"},
        {
            (key[1], key[2]): load(paths[split])
            for key, paths in files.items()
            if key[0] == "prepare"
        },
        {
            name: fit[name.removeprefix(EXISTING)] if isinstance(fit, dict) else fit
            for name, fit in own.items()
        },
        {name: calibrate(y, scores[split]) for name, scores in held_out.items() if y is not None},
    )


with running(snakemake) as settings:
    given = snakemake.input
    fits = dict(zip(settings["methods"], map(load, given.fits), strict=True))
    held_out = dict(zip(settings["calibrated"], map(load, given.held_out), strict=True))
    files = {tuple(name.split("_", 2)): paths for name, paths in given.items()}
    for name, table in score_splits(map(fitted, range(len(given.training))))._asdict().items():
        write_csv(snakemake.output[name], table, settings["stamp"])
