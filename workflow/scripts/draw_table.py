"""Draw the figure that goes with a table."""

from strokerisk.jobs import running
from strokerisk.report.sheet import read_csv
from strokerisk.report.whiskers import draw_comparison, draw_forest, draw_quality

with running(snakemake) as settings:
    draw = {"comparison": draw_comparison, "quality": draw_quality, "hazard_ratios": draw_forest}
    draw[settings["maker"]](snakemake.output, read_csv(snakemake.input[0]), settings)
