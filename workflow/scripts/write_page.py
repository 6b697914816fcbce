"""Write report.html."""

from pathlib import Path

from strokerisk.jobs import running
from strokerisk.report.page import render_page
from strokerisk.storage import load

with running(snakemake) as settings:
    given = snakemake.input
    sheets = [load(path) for path in given.sheets]
    figures = dict(zip(given.figures, settings["captions"], strict=True))
    page = render_page(given.template, load(given.cohort), sheets, figures, settings)
    Path(snakemake.output[0]).write_text(page, encoding="utf-8")
