"""Write one table of risks against outcomes."""

import pandas as pd

from strokerisk.clinical.validation import Validation
from strokerisk.jobs import running
from strokerisk.report.sheet import write_table
from strokerisk.storage import load

with running(snakemake) as settings:
    validation = Validation(load(snakemake.input.tested), settings)
    if snakemake.wildcards.kind == "subgroups":
        extras = load(snakemake.input.subgroups[0])
        figures, sheet = validation.subgroups(pd.DataFrame(extras["columns"], extras["ids"]))
    elif snakemake.wildcards.kind == "thresholds":
        figures, sheet = validation.thresholds()
    else:
        figures, sheet = validation.overall()
    write_table(snakemake.output, figures, sheet, settings["notices"])
