"""One self-contained page that holds a study's tables and figures."""

import base64
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from strokerisk.cohort.cohort import Cohort
from strokerisk.report.sheet import Sheet


def render_page(
    template: str,
    cohort: Cohort,
    sheets: list[Sheet],
    figures: dict[str, str],
    settings: dict[str, Any],
) -> str:
    """``figures`` gives each PNG file's caption. Only counts are taken from the cohort."""
    y = cohort.outcome(settings["horizon"], "weighted")
    counts = {
        "people": len(y),
        "features": len(cohort.names),
        "cases": int(y["case"].sum()),
        "competing": int((cohort.competing & (cohort.time <= settings["horizon"])).sum()),
        "lost": int((y["weight"] == 0).sum()),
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
