"""One self-contained page that holds a study's tables and figures."""

import base64
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from strokerisk.cohort.cohort import Cohort
from strokerisk.report.counts import endings
from strokerisk.report.sheet import Sheet


def render_page(
    template: str,
    cohort: Cohort,
    sheets: list[Sheet],
    figures: dict[str, str],
    settings: dict[str, Any],
) -> str:
    """``figures`` gives each PNG file's caption. Only counts are taken from the cohort."""
    counts = {
        "people": f"{len(cohort.ids):,}",
        "features": f"{len(cohort.names):,}",
        "endings": endings(cohort, settings["horizon"], settings["min_count"]),
    }
    images = {
        caption: base64.b64encode(Path(path).read_bytes()).decode()
        for path, caption in figures.items()
    }
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = environment.from_string(Path(template).read_text(encoding="utf-8"))
    return page.render(counts=counts, sheets=sheets, images=images, **settings)
