"""Write the points of the calibration, ROC and decision curves."""

from strokerisk.clinical.validation import Validation
from strokerisk.jobs import running
from strokerisk.report.sheet import write_csv
from strokerisk.storage import load

with running(snakemake) as settings:
    curves = Validation(load(snakemake.input[0]), settings).curves()
    write_csv(snakemake.output[0], curves, settings["notices"]["stamp"])
