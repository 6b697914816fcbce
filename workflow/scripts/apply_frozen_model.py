"""Score this cohort with another study's model."""

import pandas as pd

from strokerisk.clinical.external import FROZEN, apply_to_cohort
from strokerisk.frozen.model import load_model
from strokerisk.jobs import running
from strokerisk.report.sheet import write_csv
from strokerisk.storage import save

with running(snakemake) as settings:
    tested = apply_to_cohort(load_model(snakemake.input.model), settings)
    save(snakemake.output.tested, tested)
    risks = pd.DataFrame({"id": tested.ids, "risk": tested.risks[FROZEN]})
    write_csv(snakemake.output.predictions, risks, settings["notices"]["stamp"])
