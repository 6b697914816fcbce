"""Applying a frozen model to a second cohort, with no refitting."""

from typing import Any

import numpy as np

from strokerisk.clinical.validation import Tested
from strokerisk.cohort.clean import clean
from strokerisk.errors import InputError
from strokerisk.frozen.model import FrozenModel
from strokerisk.outcome import cases_and_non_cases

FROZEN = "frozen"


def apply_to_cohort(model: FrozenModel, settings: dict[str, Any]) -> Tested:
    """The study's own fills and missing codes hold beside the model's."""
    if settings["horizon"] != model.horizon:
        raise InputError(
            f"outcome.horizon is {settings['horizon']:g}, but the frozen model gives risks at "
            f"{model.horizon:g}. Use that horizon, with follow-up in the same unit."
        )
    data = settings["cleaning"]["data"]
    cleaned = clean(**settings["cleaning"] | {"data": data | {"fill": model.fills | data["fill"]}})
    table, y = cleaned.table, cleaned.cohort.outcome(settings["horizon"], settings["censoring"])
    cases_and_non_cases(y)
    cells = {
        table.spelling(c.name): cleaned.codebook.cells(table, c.name)
        for c in model.columns
        if c.name in table
    }
    risk, doubts = model.apply(table.with_frame(table.frame.assign(**cells)))
    return Tested(cleaned.cohort.ids, np.zeros(len(y), int), y, {FROZEN: risk}, doubts)
