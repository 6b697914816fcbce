"""Draw the calibration, ROC and decision curves."""

from strokerisk.clinical.figure import draw_curves
from strokerisk.jobs import running
from strokerisk.report.sheet import read_csv

with running(snakemake) as settings:
    curves = read_csv(snakemake.input[0])
    drawn = [name for name in curves["method"].unique() if name in settings["labels"]]
    labels = {name: settings["labels"][name] for name in drawn}
    draw_curves(snakemake.output, curves, labels, settings["notices"]["always"])
