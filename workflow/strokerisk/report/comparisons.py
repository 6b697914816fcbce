"""The tables that compare methods on the test rows."""

import numpy as np
import pandas as pd

from strokerisk.methods import Method, model_entry, selector_entry
from strokerisk.report.results import Results
from strokerisk.report.sheet import Sheet, capitalised, interval

METRICS = {
    "auc": "Test AUC",
    "concordance": "Concordance",
    "accuracy": "Test accuracy",
    "train_accuracy": "Train accuracy",
}


def by_method(results: Results) -> tuple[pd.DataFrame, Sheet]:
    """A row per method."""
    methods = results.methods + results.ceiling
    labels = results.labels
    against = results.settings["against"]
    metric, *others = results.settings["metrics"]
    shown = {
        "Method": [labels[name] for name in methods],
        "Features": [results.size(name) for name in methods],
        METRICS[metric]: [interval(*results.estimate(name, metric)) for name in methods],
    }
    if reference := results.reference:
        shown[f"Difference from {labels[reference]}"] = [
            results.shown_difference(name, metric, reference) for name in methods
        ]
    if against:
        plain = {labels[against[name]] for name in methods if name in against}
        heading = f"Change from {plain.pop() if len(plain) == 1 else 'the plain form'}"
        shown[heading] = [
            results.shown_difference(name, metric, against.get(name)) for name in methods
        ]
    for other in others:
        shown[METRICS[other]] = [interval(*results.estimate(name, other)) for name in methods]
    shown["Published"] = published(results, methods, metric)
    return results.summary(methods), Sheet.of(results.settings["title"], shown, results.notes())


def by_selector_and_model(results: Results) -> tuple[pd.DataFrame, Sheet]:
    """Table 3: a row per selector, a column per model."""
    parsed = [Method.parse(name) for name in results.methods]
    selectors = dict.fromkeys(method.selector for method in parsed)
    shown = {"Feature selection": [capitalised(selector_entry(name).label) for name in selectors]}
    for model in dict.fromkeys(method.model for method in parsed):
        names = [str(method) for method in parsed if method.model == model]
        label = model_entry(model).label
        shown[label] = [interval(*results.estimate(name, "auc")) for name in names]
        shown[f"{label}, difference"] = [
            results.shown_difference(n, "auc", results.reference) for n in names
        ]
        shown[f"{label}, published"] = published(results, names, "auc")
    notes = [f"Differences are from {results.labels[str(results.reference)]}."]
    notes += [
        f"The true risk, a ceiling, scores {interval(*results.estimate(n, 'auc'))}."
        for n in results.ceiling
    ]
    sheet = Sheet.of(results.settings["title"], shown, notes + results.notes())
    return results.summary(results.methods + results.ceiling), sheet


def published(results: Results, methods: list[str], metric: str) -> list[str]:
    return [interval(results.published(name, metric), np.nan, np.nan) for name in methods]
