"""What each job is told: exactly the settings that it uses, so that only those rerun it."""

import hashlib
from pathlib import Path
from typing import Any

from strokerisk.analyses import ANALYSES, methods_of, tables_of, with_risks
from strokerisk.fingerprint import file_digest
from strokerisk.methods import (
    TRUE_RISK,
    Method,
    imputer_entry,
    is_triple,
    label_of,
    parts_of,
    selector_entry,
    setting,
    visit_of,
)
from strokerisk.notices import builtin_of, notices_of
from strokerisk.provenance import source_state
from strokerisk.registry import Entry
from strokerisk.study import Study, load_studies, sources
from strokerisk.workspace import check_owner


def checked_studies(listed: str | list[str]) -> dict[str, Study]:
    """Refuse a missing column before any job starts. A built-in table is checked once made."""
    studies = load_studies(listed)
    for study in studies.values():
        check_owner(study)
        if not any("builtin" in source for source in sources(study)):
            from strokerisk.cohort.columns import check_headers

            features = named_features(study)
            features.pop("cox.coefficients")  # these may be indicators
            groups = study["clinical"]["subgroups"]
            features["clinical.subgroups"] = [
                each["column"] if isinstance(each, dict) else each for each in groups
            ]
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
        "clinical.baseline": study["clinical"]["baseline"],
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


def reading(study: Study, view: str = "base") -> dict[str, Any]:
    """For a job that reads the user's files, which count by their content and not their date."""
    settings = cleaning(study, view)
    given = [source["table"] for source in sources(settings) if "builtin" not in source]
    return {"cleaning": settings, "digests": {path: file_digest(Path(path)) for path in given}}


def extracting(study: Study, kind: str) -> dict[str, Any]:
    wanted = (
        picked(study, "evaluation.column", "evaluation.test")
        if kind == "test"
        else study["clinical"][kind]
    )
    return reading(study) | {"wanted": wanted}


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
    return step(study, model) | {
        "sizes": setting(study, "tuning.sizes") if selector.sized else [],
        "penalise_overfit": selector.penalise_overfit,
        "prespecified": selector.prespecified,
        "own_model": selector.own_model == method.model,
    }


def chain(study: Study, *names: str) -> list[dict[str, Any]]:
    """The steps up to an imputation, a selection or a fit, each after the one that it needs."""
    if len(names) == 3:
        return [*chain(study, *names[:2]), fitting(study, Method(*names)) | {"stage": "fit"}]
    if len(names) == 1:
        stage, entry, before = "impute", imputer_entry(names[0]), ""
    else:
        entry = selector_entry(selector_entry(names[1]).same_as or names[1])
        stage, before = "select", names[0]
    before = (entry.needs or before).format(imputer=names[0])
    return [
        *(chain(study, *before.split("+")) if before else []),
        step(study, entry) | {"stage": stage},
    ]


def repeating(study: Study, method: Method) -> dict[str, Any]:
    return {"chain": chain(study, *method[:3])} | picked(study, "evaluation.seed")


def freezing(study: Study) -> dict[str, Any]:
    name = study["clinical"]["freeze"]
    about = [
        f"From the study {study['name']}. For research, not for care.",
        *notices_of(study)["always"],
    ]
    settings = (
        picked(study, "data.id", "privacy.min_count")
        | parting(study)
        | {"method": name, "about": about}
    )
    return settings | (repeating(study, Method.parse(name)) if is_triple(name) else {})


def applying(study: Study) -> dict[str, Any]:
    settings = reading(study) | describing(study, "outcome.censoring")
    return settings | {"model": file_digest(Path(study["frozen_model"]))}


def scoring(study: Study) -> dict[str, Any]:
    calibrated = list(filter(is_triple, with_risks(study)))
    return {
        "methods": methods_of(study),
        "calibrated": calibrated,
        "stamp": notices_of(study)["stamp"],
    }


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
        | {"evaluation": _evaluation(study)}
        | picked(study, "published")
        | {
            "notices": notices_of(study),
            "labels": {name: label_of(name) for name in names} | layout.labels,
        }
    )


def _evaluation(study: Study) -> dict[str, Any]:
    """Less whom each split tests, since Snakemake's report shows a job's settings."""
    return {key: value for key, value in study["evaluation"].items() if key != "test"}


def titled(study: Study, table: str, *keys: str) -> dict[str, Any]:
    return describing(study, *keys) | {"title": tables_of(study)[table].title}


def validating(study: Study, analysis: str) -> dict[str, Any]:
    settings = reporting(study, f"{analysis}_validation") | picked(
        study, "clinical.thresholds", "privacy.min_count"
    )
    return settings | (
        {"labels": {"frozen": "Frozen model"}, "reference": None} if analysis == "external" else {}
    )


def narrating(study: Study) -> dict[str, Any]:
    """For the page, which tells how the study was done. It is given no path and no exclusion."""
    tables = tables_of(study)
    sections = {name: list(ANALYSES[name](study)) for name in ANALYSES if name in study["analyses"]}
    sections |= {"methods": ["methods"]} if "methods" in tables else {}
    keys = [
        "outcome.censoring",
        "data.max_missing",
        "data.max_missing_per_person",
        "clinical",
        "tuning",
    ]
    leading = next((name for name in ("clinical", "table4_auc", "methods") if name in tables), None)
    return describing(study, "name", *keys) | {
        "evaluation": _evaluation(study),
        "competing": "competing" in study["outcome"],
        "sections": {
            section: {name: tables[name].figures for name in names}
            for section, names in sections.items()
        },
        "answer": reporting(study, leading) if leading else None,
    }


def recording(study: Study) -> dict[str, Any]:
    seeds = {"splits, folds and models": study["evaluation"]["seed"]}
    return {
        "study": study,
        "seeds": seeds,
        "source": source_state(),
        "notices": notices_of(study),
    }


def archiving(study: Study) -> dict[str, Any]:
    from strokerisk.archive import source_files

    digests = [file_digest(path) for path in [Path(study["file"]), *source_files().values()]]
    content = hashlib.sha256("".join(digests).encode()).hexdigest()
    return {"file": study["file"], "content": content, "notices": notices_of(study)}
