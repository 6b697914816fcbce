"""What each job is told: exactly the settings that it uses, so that only those rerun it."""

from pathlib import Path
from typing import Any

from strokerisk.analyses import reference_of
from strokerisk.cohort.columns import check_columns
from strokerisk.fingerprint import file_digest
from strokerisk.methods import Method, setting
from strokerisk.notices import builtin_of, notices_of
from strokerisk.registry import Entry
from strokerisk.study import Study, load_studies


def checked_studies(listed: str | list[str]) -> dict[str, Study]:
    """Refuse a missing column before any job starts. A built-in table is checked once made."""
    studies = load_studies(listed)
    for study in studies.values():
        if not builtin_of(study):
            from strokerisk.cohort.read import read_header

            check_columns(study["data"]["table"], read_header(study["data"]["table"]), study)
    return studies


def picked(study: Study, *keys: str) -> dict[str, Any]:
    """The settings at dotted keys, each under the last part of its key."""
    return {key.rpartition(".")[2]: setting(study, key) for key in keys}


def cleaning(study: Study) -> dict[str, Any]:
    """The user's files count by their content, whatever their path or date."""
    data, outcome = dict(study["data"]), dict(study["outcome"])
    for key in ("table", "dictionary"):
        if isinstance(data.get(key), str):
            data[key] = file_digest(Path(data[key]))
    del outcome["horizon"], outcome["censoring"]
    true_risk = "true_risk" if builtin_of(study) == "simulated" else None
    return {"data": data, "outcome": outcome, "true_risk": true_risk}


def splitting(study: Study) -> dict[str, Any]:
    keys = ["scheme", "splits", "test_fraction", "seed"]
    return picked(study, "outcome.horizon", *(f"evaluation.{key}" for key in keys))


def parting(study: Study) -> dict[str, Any]:
    return picked(
        study, "outcome.horizon", "outcome.censoring", "evaluation.folds", "evaluation.seed"
    )


def step(study: Study, entry: Entry) -> dict[str, Any]:
    settings = picked(study, *entry.settings)
    return {"target": entry.target, "options": entry.options, "settings": settings}


def fitting(study: Study, method: Method) -> dict[str, Any]:
    _, selector, model = method.entries()
    own_model = selector.own_model == method.model
    return step(study, model) | {
        "sizes": setting(study, "tuning.sizes") if selector.sized else [],
        "penalise_overfit": selector.penalise_overfit,
        "prespecified": selector.prespecified,
        "own_model": own_model,
    }


def reporting(study: Study) -> dict[str, Any]:
    return picked(study, "evaluation") | {
        "notices": notices_of(study),
        "reference": reference_of(study),
    }
