"""Setting up an estimator from the description that a job is given."""

from typing import Any

from strokerisk.registry import Context, resolve
from strokerisk.steps.split import Training

Step = dict[str, Any]
"""A registry entry's fields, with the values of its settings in place of their keys."""


def build(step: Step, training: Training, needed: Any = None) -> Any:
    context = Context(step["settings"], training, needed)
    return resolve(step["target"]).configure(context, **step["options"])
