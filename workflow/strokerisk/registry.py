"""What a registry entry says about an imputer, a selector or a model."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Entry:
    """One named step.

    Attributes:
        target: its class, as ``module:Class`` below ``strokerisk``. A string, so that reading a
            registry imports nothing.
        label: its name in tables.
        options: arguments for the class.
        settings: the study's settings that it uses, as dotted keys.
        needs: the imputer, selection (``imputer+selector``) or fit (``imputer+selector+model``)
            that it builds on. ``{imputer}`` stands for the method's own.
    """

    target: str
    label: str
    options: dict[str, Any] = field(default_factory=dict)
    settings: tuple[str, ...] = ()
    needs: str | None = None


@dataclass(frozen=True)
class SelectorEntry(Entry):
    """A selector, and how a fit treats its candidates.

    Attributes:
        sized: it gives a ranking, and the fit chooses how much of it to use.
        penalise_overfit: choose by CV AUC − (train AUC − CV AUC), not by CV AUC.
        prespecified: the features were named in advance, not chosen from the data.
        same_as: a selector whose candidates and curves this one shares; only the choice differs.
        own_model: with this model, the selector's own coefficients are the fit.
        own_label: what to call them.
    """

    sized: bool = False
    penalise_overfit: bool = False
    prespecified: bool = False
    same_as: str | None = None
    own_model: str | None = None
    own_label: str = ""


class Context(NamedTuple):
    """What an estimator's ``configure`` learns from the workflow.

    Attributes:
        settings: those that its entry lists, by the last part of their key.
        training: the split's training rows, for their features' names, sources and scales.
        needed: the selection or fit that its entry needs, for the same split.
    """

    settings: dict[str, Any]
    training: Any
    needed: Any = None


def resolve(target: str) -> Any:
    """Import the object that ``module:name`` stands for."""
    module, name = target.split(":")
    return getattr(import_module(f"strokerisk.{module}"), name)
