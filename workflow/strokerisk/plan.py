"""What each job is told: exactly the settings that it uses, so that only those rerun it."""

from pathlib import Path
from typing import Any

from strokerisk.analyses import tables_of
from strokerisk.fingerprint import file_digest
from strokerisk.methods import (
    TRUE_RISK,
    Method,
    label_of,
    parts_of,
    selector_entry,
    setting,
    visit_of,
)
from strokerisk.notices import builtin_of, notices_of
from strokerisk.registry import Entry
from strokerisk.study import Study, load_studies, sources


def checked_studies(listed: str | list[str]) -> dict[str, Study]:
    """Refuse a missing column before any job starts. A built-in table is checked once made."""
    studies = load_studies(listed)
    for study in studies.values():
        if not any("builtin" in source for source in sources(study)):
            from strokerisk.cohort.columns import check_headers

            features = named_features(study)
            features.pop("cox.coefficients")  # these may be indicators
            check_headers(study, {name: key for key, names in features.items() for name in names})
    return studies


def picked(study: Study, *keys: str) -> dict[str, Any]:
    """The settings at dotted keys, each under the last part of its key."""
    return {key.rpartition(".")[2]: setting(study, key) for key in keys}


def named_features(study: Study) -> dict[str, list[str]]:
    """By key, the names that must survive cleaning."""
    cox = study["cox"]
    return {
        "manual_features": study["manual_features"],
        "cox.strata": [cox["strata"]] if "strata" in cox else [],
        "cox.coefficients": list(cox["coefficients"]),
    }


def cleaning(study: Study, view: str = "base") -> dict[str, Any]:
    data, outcome = dict(study["data"]), dict(study["outcome"])
    del outcome["horizon"], outcome["censoring"]
    if view != "aggregates":
        del data["aggregates"]
    settings = {"data": data, "outcome": outcome, "min_count": study["privacy"]["min_count"]}
    if number := visit_of(view):
        return settings | {"number": number, "visits": study["visits"]}
    return settings | {"true_risk": "true_risk" if builtin_of(study) == "simulated" else None}


def digests(settings: dict[str, Any]) -> dict[str, str]:
    """Of the user's files among some settings, which count by their content and not their date."""
    given = [source["table"] for source in sources(settings) if "builtin" not in source]
    return {path: file_digest(Path(path)) for path in given}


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


def chain(study: Study, method: Method) -> list[dict[str, Any]]:
    """A method's selections and fits, each after the one that it needs."""

    def selections(name: str) -> list[dict[str, Any]]:
        entry = selector_entry(selector_entry(name).same_as or name)
        needs = (entry.needs or "").split("+")[1:]
        if len(needs) == 2:
            return [*chain(study, Method(method.imputer, needs[0], needs[1])), step(study, entry)]
        return [*(selections(needs[0]) if needs else []), step(study, entry)]

    return [*selections(method.selector), fitting(study, method)]


def combining(study: Study, name: str) -> dict[str, Any]:
    parts = [str(part) for part in parts_of(study, name)]
    return fitting(study, Method("median", "all", "svm")) | {"parts": parts}


def describing(study: Study, *keys: str) -> dict[str, Any]:
    """For a table or a page that describes the cohort."""
    return picked(study, "outcome.horizon", "privacy.min_count", *keys) | {
        "notices": notices_of(study)
    }


def reporting(study: Study, table: str) -> dict[str, Any]:
    layout = tables_of(study)[table]
    names = [*layout.methods, *filter(None, [layout.reference]), TRUE_RISK]
    return (
        layout._asdict()
        | picked(study, "evaluation", "published")
        | {
            "notices": notices_of(study),
            "labels": {name: label_of(name) for name in names},
        }
    )
