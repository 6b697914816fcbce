"""Write the table of the recommended model's features, or of its members."""

import pandas as pd

from strokerisk.clinical.drivers import feature_table, stack_table
from strokerisk.jobs import running
from strokerisk.methods import RECOMMENDED
from strokerisk.report.sheet import read_csv, write_table
from strokerisk.storage import load

with running(snakemake) as settings:
    models = [fit.model for fit in load(snakemake.input.fits)]
    if snakemake.wildcards.table == "clinical_stack":
        figures, sheet = stack_table([model.shares_ for model in models], settings)
    else:
        cohort, selected = load(snakemake.input.cohort), read_csv(snakemake.input.selected)
        names = selected[selected["method"] == RECOMMENDED].groupby("split")["feature"]
        importances = [
            pd.Series(m.importance_, own) for m, (_, own) in zip(models, names, strict=True)
        ]
        labels = dict(zip(cohort.names, cohort.labels, strict=True))
        figures, sheet = feature_table(importances, selected, labels, settings)
    write_table(snakemake.output, figures, sheet, settings["notices"])
