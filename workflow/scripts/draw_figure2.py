"""Draw Figure 2, and write its points."""

from strokerisk.jobs import running
from strokerisk.report.figure2 import curve_points, draw_figure2
from strokerisk.report.sheet import write_csv
from strokerisk.storage import load

with running(snakemake) as notices:
    fit = load(snakemake.input[0])[0]
    points = curve_points(fit.curves, fit.position[1])
    write_csv(snakemake.output.points, points, notices["stamp"])
    draw_figure2(snakemake.output, points, fit.setting["alpha"], notices["always"])
