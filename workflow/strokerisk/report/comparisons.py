"""The tables that compare methods on the test rows."""

from collections.abc import Callable
from functools import partial

import pandas as pd

from strokerisk.methods import TRUE_RISK, Method, label_of, model_entry, selector_entry
from strokerisk.report.results import Results
from strokerisk.report.sheet import Sheet, interval

_METRICS = {"auc": "AUC", "concordance": "Concordance"}


def by_method(
    title: str, metric: str, results: Results, methods: list[str]
) -> tuple[pd.DataFrame, Sheet]:
    """A row per method."""
    methods, reference = results.with_ceiling(methods), results.reference
    header = ["Method", "Features", _METRICS[metric]]
    rows = [[label_of(m), results.size(m), interval(*results.estimate(m, metric))] for m in methods]
    sheet = Sheet(title, header, rows, results.notes(methods))
    if reference:
        _add_differences(sheet, results, methods, metric, reference)
    return results.summary(methods, metric), sheet


def selection(results: Results, methods: list[str]) -> tuple[pd.DataFrame, Sheet]:
    """Table 3: a row per selector, a column per model."""
    parsed = [Method.parse(name) for name in methods]
    selectors = list(dict.fromkeys(method.selector for method in parsed))
    models = list(dict.fromkeys(method.model for method in parsed))
    rows = []
    for selector in selectors:
        names, label = (
            [f"median+{selector}+{model}" for model in models],
            selector_entry(selector).label,
        )
        row = [
            label[0].upper() + label[1:],
            *(interval(*results.estimate(n, "auc")) for n in names),
        ]
        rows.append(row + [results.shown_difference(n, "auc", results.reference) for n in names])
    labels = [model_entry(model).label for model in models]
    header = ["Feature selection", *labels, *(f"{label}, difference" for label in labels)]
    notes = [f"Differences are from {label_of(str(results.reference))}."]
    if TRUE_RISK in (methods := results.with_ceiling(methods)):
        notes.append(
            f"The true risk, a ceiling, scores {interval(*results.estimate(TRUE_RISK, 'auc'))}."
        )
    title = "Table 3. Test AUC by feature selection and model"
    return results.summary(methods, "auc"), Sheet(
        title, header, rows, notes + results.notes(methods)
    )


def ablations(results: Results, methods: list[str]) -> tuple[pd.DataFrame, Sheet]:
    """Each row after the first takes one idea away from it."""
    title = "Ablations of conservative mean (the paper's section 4.3.3): test AUC"
    figures, sheet = by_method(title, "auc", results, methods)
    names = list(figures["method"])
    _add_differences(sheet, results, names, "auc", methods[0])
    changes = [results.difference(name, "auc", methods[0]) for name in names]
    figures[["change", "change_lower", "change_upper"]] = changes
    return figures, sheet


def every_method(results: Results, methods: list[str]) -> tuple[pd.DataFrame, Sheet]:
    """Both metrics for all that the study ran."""
    auc, sheet = by_method("Every method: test AUC and concordance", "auc", results, methods)
    concordance, other = by_method("", "concordance", results, methods)
    for row, more in zip([sheet.header, *sheet.rows], [other.header, *other.rows], strict=True):
        row += more[2:3]
    figures = pd.concat([auc.assign(metric="auc"), concordance.assign(metric="concordance")])
    return figures, sheet


def _add_differences(
    sheet: Sheet, results: Results, methods: list[str], metric: str, reference: str
) -> None:
    sheet.header.append(f"Difference from {label_of(reference)}")
    for row, method in zip(sheet.rows, methods, strict=True):
        row.append(results.shown_difference(method, metric, reference))


LAYOUTS: dict[str, Callable[[Results, list[str]], tuple[pd.DataFrame, Sheet]]] = {
    "table3_selection": selection,
    "table4_auc": partial(by_method, "Table 4. Test AUC against the Cox models", "auc"),
    "table5_concordance": partial(by_method, "Table 5. Test concordance index", "concordance"),
    "ablations": ablations,
    "methods": every_method,
}
