"""Methods by name, and the ones that a study runs."""

from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from strokerisk.errors import InputError, did_you_mean
from strokerisk.impute import IMPUTERS
from strokerisk.models import MODELS
from strokerisk.registry import Entry, SelectorEntry
from strokerisk.select import SELECTORS

AnyEntry = TypeVar("AnyEntry", bound=Entry)
UNROUNDED = "_unrounded"
TRUE_RISK = "true_risk"
"""Stands beside the methods when the cohort is simulated: the ceiling on what they can reach."""


def imputer_entry(name: str) -> Entry:
    entry = _look_up(name.removesuffix(UNROUNDED), IMPUTERS, "an imputer")
    if not name.endswith(UNROUNDED):
        return entry
    options = entry.options | {"rounding": False}
    return replace(entry, label=f"{entry.label}, unrounded", options=options)


def selector_entry(name: str) -> SelectorEntry:
    return _look_up(name, SELECTORS, "a selector")


def model_entry(name: str) -> Entry:
    return _look_up(name, MODELS, "a model")


class Method(NamedTuple):
    imputer: str
    selector: str
    model: str

    @classmethod
    def parse(cls, name: str) -> "Method":
        parts = [part.strip() for part in name.split("+")]
        if len(parts) != len(cls._fields):
            raise InputError(f'"{name}" is not of the form imputer+selector+model.')
        method = cls(*parts)
        method.entries()
        return method

    def __str__(self) -> str:
        return "+".join(self)

    def entries(self) -> tuple[Entry, SelectorEntry, Entry]:
        return imputer_entry(self.imputer), selector_entry(self.selector), model_entry(self.model)

    @property
    def label(self) -> str:
        imputer, selector, model = self.entries()
        features = "L1 penalty" if selector.own_model == self.model else selector.label
        return f"{model.label} + {features}" + f" ({imputer.label})" * (self.imputer != "median")

    def lacks(self, study: dict[str, Any]) -> list[str]:
        """The optional settings that this method needs and the study does not give."""
        keys = [key for entry in self.entries() for key in entry.settings]
        return [key for key in keys if setting(study, key) in (None, [], {})]


def label_of(name: str) -> str:
    return "True risk (the ceiling)" if name == TRUE_RISK else Method.parse(name).label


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
