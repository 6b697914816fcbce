"""Methods by name, and the ones that a study runs."""

import re
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from strokerisk.errors import InputError, did_you_mean
from strokerisk.impute import IMPUTERS
from strokerisk.models import MODELS
from strokerisk.registry import Entry, SelectorEntry
from strokerisk.select import SELECTORS

AnyEntry = TypeVar("AnyEntry", bound=Entry)
UNROUNDED = "_unrounded"
RECOMMENDED = "recommended"
EXISTING = "score:"
"""Followed by a column's name, stands for the existing score that it holds."""
TRUE_RISK = "true_risk"
"""Stands beside the methods when the cohort is simulated: the ceiling on what they can reach."""


class _CoxSVM(NamedTuple):
    label: str
    later_selector: str  # for each visit after the first, which always has forward search


COX_SVMS = {
    "cox_svm_mixed": _CoxSVM("Cox-SVM, with forward search at the first visit alone", "all"),
    "cox_svm": _CoxSVM("Cox-SVM, with forward search at every visit", "forward"),
}


def imputer_entry(name: str) -> Entry:
    entry = _look_up(name.removesuffix(UNROUNDED), IMPUTERS, "an imputer")
    if not name.endswith(UNROUNDED):
        return entry
    options = entry.options | {"rounding": False}
    return replace(
        entry,
        label=f"{entry.label}, unrounded",
        options=options,
        needs=name.removesuffix(UNROUNDED),
    )


def selector_entry(name: str) -> SelectorEntry:
    return _look_up(name, SELECTORS, "a selector")


def model_entry(name: str) -> Entry:
    return _look_up(name, MODELS, "a model")


class Method(NamedTuple):
    """``imputer+selector+model``, on the ``base`` view of the cohort unless ``@view`` follows."""

    imputer: str
    selector: str
    model: str
    view: str = "base"

    @classmethod
    def parse(cls, name: str) -> "Method":
        steps, at, view = "".join(name.split()).partition("@")
        if steps.count("+") != 2:
            advice = did_you_mean(name, [RECOMMENDED, *COX_SVMS])
            raise InputError(f'"{name}" is not of the form imputer+selector+model.{advice}')
        if at and not re.fullmatch(r"aggregates|visit[1-9]\d*", view):
            raise InputError(f'"@{view}" is neither @aggregates nor a visit, such as @visit2.')
        method = cls._make([*steps.split("+"), view or "base"])
        method.entries()
        return method

    def __str__(self) -> str:
        return "+".join(self[:3]) + f"@{self.view}" * (self.view != "base")

    def entries(self) -> tuple[Entry, SelectorEntry, Entry]:
        return imputer_entry(self.imputer), selector_entry(self.selector), model_entry(self.model)

    @property
    def label(self) -> str:
        imputer, selector, model = self.entries()
        features = selector.own_label if selector.own_model == self.model else selector.label
        view = {"base": "", "aggregates": ", with aggregates"}.get(
            self.view, f", visit {visit_of(self.view)}"
        )
        filling = f" ({imputer.label})" * (self.imputer != "median")
        return f"{model.label} + {features}{view}{filling}"


def visit_of(view: str) -> int:
    """Counting from 1; 0 for a view that is no visit."""
    return int(view.removeprefix("visit")) if view.startswith("visit") else 0


def is_triple(name: str) -> bool:
    return name not in (RECOMMENDED, TRUE_RISK, *COX_SVMS) and not name.startswith(EXISTING)


def canonical(name: str) -> str:
    """A name that a study file gives, checked."""
    return name if name in (RECOMMENDED, *COX_SVMS) else str(Method.parse(name))


def label_of(name: str) -> str:
    if name.startswith(EXISTING):
        return f"Existing score {name.removeprefix(EXISTING)}"
    named = {key: each.label for key, each in COX_SVMS.items()}
    named |= {TRUE_RISK: "True risk (the ceiling)", RECOMMENDED: "Recommended model"}
    return named.get(name) or Method.parse(name).label


def why_not_freezable(name: str) -> str | None:
    if name == RECOMMENDED:
        return None
    if not is_triple(name) or (method := Method.parse(name)).view != "base":
        return "it needs visits or aggregates"
    if (
        method.imputer.removesuffix(UNROUNDED) in ("hotdeck", "best")
        or method.model == "mcr_kernel"
    ):
        return "it holds rows of training data"
    return "it has no single equation" if method.model == "cox_stratified" else None


def parts_of(study: dict[str, Any], name: str) -> list[Method]:
    """The triples that a method is made of: itself, a Cox model for each visit, or none."""
    if name not in COX_SVMS:
        return [Method.parse(name)] if is_triple(name) else []
    later = COX_SVMS[name].later_selector
    visits = range(1, max(len(study["visits"]), 1) + 1)
    return [Method("median", "forward" if k == 1 else later, "cox", f"visit{k}") for k in visits]


def lacks(study: dict[str, Any], name: str) -> list[str]:
    """The optional settings that a method needs and the study does not give."""
    lacking = []
    for part in parts_of(study, name):
        keys = [key for entry in part.entries() for key in entry.settings]
        keys += ["data.aggregates"] * (part.view == "aggregates")
        lacking += [key for key in keys if setting(study, key) in (None, [], {})]
        lacking += ["visits"] * (visit_of(part.view) > len(study["visits"]))
    return lacking


def setting(study: dict[str, Any], key: str) -> Any:
    """The value at a dotted key, or None."""
    value: Any = study
    for part in key.split("."):
        value = (value or {}).get(part)
    return value


def _look_up(name: str, registry: dict[str, AnyEntry], kind: str) -> AnyEntry:
    if name not in registry:
        advice = did_you_mean(name, registry) or f" Choose from {', '.join(registry)}."
        raise InputError(f'"{name}" is not {kind}.{advice}')
    return registry[name]
