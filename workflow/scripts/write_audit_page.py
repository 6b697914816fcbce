"""Write audit.html."""

from pathlib import Path

from strokerisk.jobs import running
from strokerisk.report.page import Parts, audit_page
from strokerisk.storage import load

with running(snakemake) as settings:
    given = snakemake.input
    page = audit_page(
        given.template, load(given.cohort), Parts(given.sheets, given.figures), settings
    )
    Path(snakemake.output[0]).write_text(page, encoding="utf-8")
