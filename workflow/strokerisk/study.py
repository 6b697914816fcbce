"""Reading a study file, checking it against the schema, and filling in its defaults."""

import json
import os
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from strokerisk.errors import InputError, did_you_mean, naming
from strokerisk.home import ROOT
from strokerisk.methods import canonical, lacks, setting, why_not_freezable

Study = dict[str, Any]

_KINDS = {
    "object": "a set of keys",
    "array": "a list, such as [a, b]",
    "string": "text (put quotes around a number)",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
}


def load_studies(listed: str | list[str]) -> dict[str, Study]:
    """Each study by name, from a list of paths or from one text with commas between them."""
    names = listed if isinstance(listed, list) else str(listed).split(",")
    paths: dict[str, Path] = {}
    for path in (Path(str(name).strip()) for name in names):
        if paths.setdefault(path.stem, path).resolve() != path.resolve():
            raise InputError(
                f"{paths[path.stem]} and {path} would both write to results/{path.stem}. "
                "Rename one."
            )
    return {name: load_study(path) for name, path in paths.items()}


def load_study(path: Path) -> Study:
    """The study's settings, whole, with its paths made to work from the current folder."""
    with naming(path):
        study = _validated(parse_study(path)) | {
            "name": _without_braces(path.stem),
            "file": os.path.relpath(path),
        }
        _check_together(study)
        _derive(study)
        _locate_files(study, path.parent)
    return study


@cache
def schema() -> dict[str, Any]:
    return dict(YAML(typ="safe").load(ROOT / "workflow" / "schemas" / "study.schema.yaml"))


def parse_study(path: Path) -> Any:
    """As YAML 1.2, in which ``no`` is text, ``1e-4`` is a number and a repeated key is an error."""
    try:
        # Through JSON, so that keys and dates become text, as column names and levels are.
        return json.loads(
            json.dumps(YAML(typ="safe").load(path.read_bytes()), default=str, allow_nan=False)
        )
    except OSError as error:
        raise InputError(f"cannot read the study file ({error.strerror}).") from None
    except (YAMLError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        problem = " ".join(str(getattr(error, "problem", error)).split())
        raise InputError(f"not valid YAML{place}: {problem}.") from None


def _validated(given: Any) -> Study:
    errors = list(Draft202012Validator(schema()).iter_errors(given))
    # A misspelt key also shows up as a missing one; the spelling is the cause.
    unknown = [error for error in errors if error.validator == "additionalProperties"]
    if errors:
        raise InputError(_explain((unknown or [best_match(errors)])[0]))
    return dict(_with_defaults(given, schema()))


def _explain(error: ValidationError) -> str:
    parts = [f"[{part}]" if isinstance(part, int) else f".{part}" for part in error.absolute_path]
    key = "".join(parts).removeprefix(".")
    inside, value, rule = f"{key}." if key else "", error.instance, error.validator_value
    match error.validator:
        case "additionalProperties":
            known = error.schema["properties"]
            name = next(name for name in value if name not in known)
            advice = did_you_mean(name, known) or f" Known keys: {', '.join(known)}."
            return f'unknown key "{inside}{name}".{advice}'
        case "required":
            return f'"{inside}{next(name for name in rule if name not in value)}" is required.'
        case "enum":
            advice = did_you_mean(str(value), rule) or f" Choose from {', '.join(rule)}."
            return f'"{key}" cannot be {json.dumps(value)}.{advice}'
        case "type":
            kinds = " or ".join(
                _KINDS[kind] for kind in ([rule] if isinstance(rule, str) else rule)
            )
            found = "empty" if value is None else json.dumps(value, ensure_ascii=False)[:60]
            subject = f'"{key}"' if key else "the file"
            return f"{subject} must be {kinds}, but is {found}."
    return f'"{key}": {error.message}.'


def _with_defaults(value: Any, rules: dict[str, Any]) -> Any:
    if rules.get("type") == "integer":
        return int(value)
    if isinstance(value, list):
        return [_with_defaults(item, rules.get("items", {})) for item in value]
    if not isinstance(value, dict) or "properties" not in rules:
        return value
    return {
        key: _with_defaults(value[key] if key in value else deepcopy(rule["default"]), rule)
        for key, rule in rules["properties"].items()
        if key in value or "default" in rule
    }


def _check_together(study: Study) -> None:
    """What the schema cannot say: settings that need other settings."""
    data, evaluation = study["data"], study["evaluation"]
    for name in study["methods"]:
        try:
            lacking = lacks(study, canonical(name))
        except InputError as error:
            raise InputError(f"under methods, {error}") from None
        if lacking:
            raise InputError(f'the method {name} needs "{lacking[0]}".')
    if "visits" in study["analyses"] and not study["visits"]:
        raise InputError('the visits analysis needs the key "visits", which lists them.')
    if study["visits"] and "time" not in study["visits"][-1]:
        raise InputError('the last of "visits" needs a "time", since follow-up runs from it.')
    for key in ("data.join", "outcome.events", "visits"):
        if setting(study, key) and "id" not in data:
            raise InputError(f'"{key}" needs "data.id", to match people between tables.')
    frozen = canonical(study["clinical"]["freeze"])
    if why := why_not_freezable(frozen) or "".join(
        f'it needs "{key}"' for key in lacks(study, frozen)[:1]
    ):
        raise InputError(f'"clinical.freeze" cannot be {frozen}: {why}.')
    if "external" in study["analyses"] and "frozen_model" not in study:
        raise InputError('the external analysis needs the key "frozen_model".')
    if not (evaluation["scheme"] == "column") == ("column" in evaluation) == ("test" in evaluation):
        raise InputError(
            'under "evaluation", scheme: column goes together with "column" and "test".'
        )
    if not study["analyses"] and not study["methods"]:
        raise InputError('there is nothing to run. List something under "analyses" or "methods".')
    if evaluation["scheme"] == "kfold" and evaluation["splits"] < 2:
        raise InputError('"evaluation.splits" must be 2 or more with scheme: kfold.')


def _derive(study: Study) -> None:
    """The settings that follow from others."""
    evaluation = study["evaluation"]
    study["data"]["set_aside"] = dict.fromkeys(study["clinical"]["scores"], "clinical.scores")
    study["clinical"]["freeze"] = canonical(study["clinical"]["freeze"])
    if evaluation["scheme"] == "column":
        study["data"]["set_aside"][evaluation["column"]] = "evaluation.column"
        evaluation["splits"] = len(evaluation["test"])


def sources(settings: Any) -> Iterator[dict[str, Any]]:
    """Each part of some settings that names a table."""
    data = settings["data"]
    others = [
        data.get("dictionary"),
        settings["outcome"].get("events"),
        *settings.get("visits", []),
    ]
    return (each for each in [data, *data["join"], *others] if each and "table" in each)


def _locate_files(study: Study, folder: Path) -> None:
    """A built-in table's path is where its rule will put it."""
    data = study["data"]
    if isinstance(data.get("dictionary"), str):
        data["dictionary"] = {"table": data["dictionary"]}
    for source in sources(study):
        if isinstance(source["table"], dict):
            source["builtin"] = name = source["table"]["builtin"]
            source["table"] = f"results/{study['name']}/private/{name.split('_')[0]}/{name}.csv"
            continue
        source["table"] = _existing(folder, source["table"])
    if "frozen_model" in study:
        study["frozen_model"] = _existing(folder, study["frozen_model"])
    if "builtin" in data and "dictionary" not in data:
        table = str(Path(data["table"]).with_name("dictionary.csv"))
        data["dictionary"] = {"table": table, "builtin": data["builtin"]}


def _existing(folder: Path, name: str) -> str:
    path = folder / Path(name).expanduser()
    if not path.is_file():
        raise InputError(f"it names {path}, which is not a file.")
    return _without_braces(os.path.relpath(path.resolve()))


def _without_braces(path: str) -> str:
    if "{" in path or "}" in path:
        raise InputError(f"Snakemake takes the braces in {path} for a pattern. Rename it.")
    return path
