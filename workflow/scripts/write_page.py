"""Write report.html."""

from pathlib import Path

from strokerisk.jobs import running
from strokerisk.report.page import Parts, report_page
from strokerisk.report.results import Results
from strokerisk.report.sheet import read_csv
from strokerisk.storage import load

with running(snakemake) as settings:
    given = snakemake.input
    results = (
        Results(given.scores[0], given.scores[1], settings["answer"]) if given.scores else None
    )
    validation = read_csv(given.validation[0]) if given.validation else None
    parts = Parts(given.sheets, given.figures)
    page = report_page(given.templates[1], load(given.cohort), parts, results, validation, settings)
    Path(snakemake.output[0]).write_text(page, encoding="utf-8")
