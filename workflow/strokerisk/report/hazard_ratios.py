"""Hazard ratios of the hand-picked features, with a check of proportional hazards."""

from typing import Any

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.cohort.cohort import Cohort
from strokerisk.impute.column import MedianImputer
from strokerisk.metrics.proportionality import proportional_hazards_p
from strokerisk.models.cox import fit_lifelines, independent_columns
from strokerisk.models.stratified import strata_of
from strokerisk.names import among
from strokerisk.report.sheet import Sheet, interval

_COLUMNS = [
    "model",
    "feature",
    "label",
    "hazard_ratio",
    "lower",
    "upper",
    "proportional_hazards_p",
    "drawn_per",
]


def hazard_ratio_table(cohort: Cohort, settings: dict[str, Any]) -> tuple[pd.DataFrame, Sheet]:
    """Fitted on everyone, without a penalty. No test figure comes from these fits."""
    y = cohort.outcome(settings["horizon"], settings["censoring"])
    picked = [np.flatnonzero(among(cohort.sources, [name])) for name in settings["manual_features"]]
    references = [
        own[np.nansum(cohort.X[:, own], axis=0).argmax()] for own in picked if len(own) > 1
    ]
    columns = np.array([j for own in picked for j in own if j not in references])
    models: dict[str, tuple[Indices, Indices | None]] = {"Cox": (columns, None)}
    if name := settings["strata"]:
        of_strata = np.array(among(cohort.sources, [name]))
        by = strata_of(MedianImputer().fit_transform(cohort.X[:, of_strata]))[1]
        models[f"Stratified by {name}"] = columns[~of_strata[columns]], by

    notes, tables = [], []
    for model, (used, strata) in models.items():
        X = MedianImputer().fit_transform(cohort.X[:, used]) if len(used) else np.empty((len(y), 0))
        kept = independent_columns(X)
        notes += [
            f"{model}: {cohort.labels[j]} is left out, since the others determine it."
            for j in np.delete(used, kept)
        ]
        if (figures := _fit(X[:, kept], y, strata)) is None:
            notes.append(
                f"{model}: there is no finite fit without a penalty, as when a level has no cases, "
                "so it has no ratios."
            )
            continue
        names = {
            "feature": np.take(cohort.names, used[kept]),
            "label": np.take(cohort.labels, used[kept]),
        }
        tables.append(figures.assign(model=model, **names)[_COLUMNS])
    table = pd.concat(tables) if tables else pd.DataFrame(columns=_COLUMNS)

    shown = {
        "Model": list(table["model"]),
        "Feature": list(table["label"]),
        "Hazard ratio per unit": [interval(*row) for row in table[_COLUMNS[3:6]].to_numpy(float)],
        "Proportional hazards, p": [
            "<0.001" if p < 0.001 else f"{p:.3f}" for p in table[_COLUMNS[6]]
        ],
    }
    notes += [f"The reference level is {cohort.labels[j]}." for j in references]
    notes += [
        "Cause-specific ratios per unit of each column, adjusted for one another, with 95% "
        "intervals. They are fitted on everyone, up to the horizon. Gaps hold the median, which "
        "the intervals do not allow for.",
        (
            "A small p says that a ratio changes with time (scaled Schoenfeld residuals "
            "against its rank)."
        ),
    ]
    return table, Sheet.of(settings["title"], shown, notes)


def _fit(X: Floats, y: Outcome, strata: Indices | None) -> pd.DataFrame | None:
    fitter, converged = fit_lifelines(X, y, 0, strata) if X.size else (None, False)
    if fitter is None or not converged:
        return None
    ratios = np.exp(np.column_stack([fitter.params_, fitter.confidence_intervals_]))
    coef, covariance = fitter.params_.to_numpy(), fitter.variance_matrix_.to_numpy()
    p = proportional_hazards_p(
        X, y, np.zeros(len(y)) if strata is None else strata, coef, covariance
    )
    continuous = np.array([len(np.unique(column)) > 10 for column in X.T])
    return pd.DataFrame(ratios, columns=_COLUMNS[3:6]).assign(
        proportional_hazards_p=p, drawn_per=np.where(continuous, X.std(axis=0), 1)
    )
