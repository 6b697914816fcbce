"""Reading a study file, checking it against the schema, and filling in its defaults."""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from strokerisk.analyses import methods_of
from strokerisk.errors import InputError, did_you_mean
from strokerisk.home import ROOT
from strokerisk.methods import Method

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
                f"{paths[path.stem]} and {path} would both write to results/{path.stem}. Rename "
                "one."
            )
    return {name: load_study(path) for name, path in paths.items()}


def load_study(path: Path) -> Study:
    """The study's settings, whole, with its paths made to work from the current folder."""
    try:
        study = _validated(_parse(path))
        _check_methods(study)
        _locate_files(study["data"], path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return study


@cache
def schema() -> dict[str, Any]:
    return dict(YAML(typ="safe").load(ROOT / "workflow" / "schemas" / "study.schema.yaml"))


def _parse(path: Path) -> Any:
    """As YAML 1.2, in which ``no`` is text, ``1e-4`` is a number and a repeated key is an error."""
    try:
        # Through JSON, so that keys and dates become text, as column names and levels are.
        return json.loads(json.dumps(YAML(typ="safe").load(path), default=str, allow_nan=False))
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
    if not isinstance(value, dict) or "properties" not in rules:
        return value
    return {
        key: _with_defaults(value[key] if key in value else deepcopy(rule["default"]), rule)
        for key, rule in rules["properties"].items()
        if key in value or "default" in rule
    }


def _check_methods(study: Study) -> None:
    for name in study["methods"]:
        try:
            lacking = Method.parse(name).lacks(study)
        except InputError as error:
            raise InputError(f"under methods, {error}") from None
        if lacking:
            raise InputError(f'the method {name} needs "{lacking[0]}".')
    if not methods_of(study):
        raise InputError('there is nothing to run. List something under "analyses" or "methods".')
    if study["evaluation"]["scheme"] == "kfold" and study["evaluation"]["splits"] < 2:
        raise InputError('"evaluation.splits" must be 2 or more with scheme: kfold.')


def _locate_files(data: dict[str, Any], folder: Path) -> None:
    for key in ("table", "dictionary"):
        if isinstance(data.get(key), str):
            path = folder / Path(data[key]).expanduser()
            if not path.is_file():
                raise InputError(f'"data.{key}" names {path}, which is not a file.')
            data[key] = str(path)
