"""The pages: each is self-contained, and opens offline."""

import base64
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from strokerisk.cohort.cohort import Cohort
from strokerisk.notices import LIKE_THE_OUTCOME
from strokerisk.report import narrative
from strokerisk.report.counts import endings
from strokerisk.report.results import Results
from strokerisk.report.sheet import Sheet
from strokerisk.storage import load

_HEADINGS = {
    "paper": "The paper's tables",
    "imputation": "Imputation",
    "feature_sets": "Feature sets",
    "cox": "Cox models",
    "visits": "Several visits",
    "extensions": "The paper's proposals",
    "clinical": "Validation",
    "external": "Validation of a frozen model",
    "methods": "All methods",
}
_ROWS = {"audit_table1": 15, "audit_suspects": 10, "clinical_features": 20}
"""On the report. The audit's page and the CSV files have the rest."""


class Block(NamedTuple):
    """A table, with the number of its rows to show; or a figure, as base 64."""

    title: str
    sheet: Sheet | None = None
    rows: int = 0
    image: str = ""


class Parts:
    """The saved tables and figures of a page, by name."""

    def __init__(self, sheets: list[str], figures: list[str]) -> None:
        self.sheets: dict[str, Sheet] = {Path(path).stem: load(path) for path in sheets}
        self._figures = {Path(path).stem: Path(path) for path in figures}

    def table(self, name: str, rows: int = 64) -> Block:
        return Block(self.sheets[name].title, self.sheets[name], rows)

    def figure(self, name: str, caption: str) -> Block:
        return Block(caption, image=base64.b64encode(self._figures[name].read_bytes()).decode())


def report_page(
    template: str,
    cohort: Cohort,
    parts: Parts,
    results: Results | None,
    validation: pd.DataFrame | None,
    settings: dict[str, Any],
) -> str:
    described = ["audit_table1", "audit_sample_size", "audit_suspects"]
    sections = {
        "The cohort": [
            parts.figure("audit_flow", "Participant flow"),
            *(parts.table(name, _ROWS.get(name, 64)) for name in described),
        ]
    }
    for analysis, tables in settings["sections"].items():
        blocks = sections[_HEADINGS[analysis]] = []
        for name, figures in tables.items():
            blocks += [
                parts.table(name, _ROWS.get(name, 64)),
                *(parts.figure(*each) for each in figures.items()),
            ]
    return _render(
        template,
        cohort,
        settings,
        sections=sections,
        answer=narrative.answer(results, validation, parts.sheets.get("external_validation")),
        leaks=[row[0] for row in parts.sheets["audit_suspects"].rows if row[1] == LIKE_THE_OUTCOME],
        limits=narrative.limits(cohort, parts.sheets, settings),
        methods=narrative.methods_paragraph(cohort, settings),
        tripod=Block("", narrative.tripod(settings), 64),
    )


def audit_page(template: str, cohort: Cohort, parts: Parts, settings: dict[str, Any]) -> str:
    sections = {
        "Before you fit": [parts.table("audit_suspects", 200), parts.table("audit_sample_size")],
        "People": [parts.figure("audit_flow", "Participant flow"), parts.table("audit_table1")],
        "Columns": [
            parts.figure("audit_missingness", "Columns by their share missing"),
            parts.table("audit_missingness"),
            parts.table("audit_dropped"),
        ],
    }
    return _render(template, cohort, settings, sections=sections)


def _render(template: str, cohort: Cohort, settings: dict[str, Any], **content: Any) -> str:
    """Only counts are taken from the cohort."""
    loader = FileSystemLoader(Path(template).parent)
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(Path(template).name).render(
        name=settings["name"],
        notices=settings["notices"]["always"],
        horizon=f"{settings['horizon']:,g}",
        people=f"{len(cohort.ids):,}",
        features=f"{len(cohort.names):,}",
        endings=endings(cohort, settings["horizon"], settings["min_count"]),
        **content,
    )
