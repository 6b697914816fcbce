"""What the models rest on: features, the members of the stack, and a frozen linear equation."""

from typing import Any

import numpy as np
import pandas as pd

from strokerisk.cohort.recipe import Column
from strokerisk.metrics.intervals import Estimate, average
from strokerisk.report.results import holdout_ratio
from strokerisk.report.sheet import Sheet, interval


def feature_table(
    importances: list[pd.Series],
    selected: pd.DataFrame,
    labels: dict[str, str],
    settings: dict[str, Any],
) -> tuple[pd.DataFrame, Sheet]:
    """``importances`` has one series per split, and ``selected`` is ``selected_features.csv``."""
    shares = pd.concat([each / (each.sum() or 1) for each in importances], axis=1).fillna(0)
    table = _averaged(shares, settings).rename_axis("feature").reset_index()
    table.insert(1, "label", table["feature"].map(labels))
    shown = {"Feature": list(table["label"]), "Share of the recommended model": _shown(table)}
    for method in settings["methods"]:
        times = selected["feature"][selected["method"] == method].value_counts()
        table[method] = table["feature"].map(times).fillna(0).astype(int)
        shown[f"Selected by {settings['labels'][method]}"] = [
            f"{n} of {len(importances)}" for n in table[method]
        ]
    notes = [
        "A feature's share is the spread of its contribution to the score, over the sum of all the "
        "features'. Correlated features divide theirs between them. These are no causes, and no "
        "p-values are given, since after selection they would mislead."
    ]
    return table, Sheet.of(
        "What drives the risks, and how often each feature is selected", shown, notes
    )


def stack_table(
    shares: list[dict[str, float]], settings: dict[str, Any]
) -> tuple[pd.DataFrame, Sheet]:
    table = _averaged(pd.DataFrame(shares).T, settings).rename_axis("member").reset_index()
    shown = {"Member": list(table["member"]), "Share": _shown(table)}
    notes = [
        "Learnt from out-of-fold scores in each split's training rows, with 95% jackknife "
        "intervals."
    ]
    return table, Sheet.of("The members of the recommended model", shown, notes)


def equation_table(frozen: dict[str, Any]) -> tuple[pd.DataFrame, Sheet]:
    """The frozen linear model on the log-odds scale, so that it can be worked by hand."""
    model, slope = frozen["model"], frozen["calibration"]["slope"]
    labels = dict(feature for column in frozen["columns"] for feature in Column(**column).features)
    table = pd.DataFrame(
        {
            "feature": frozen["features"],
            "coefficient": slope * np.array(model["coefficients"]),
            "if_missing": model.get("fills", np.nan),
        }
    )
    table = table[table["coefficient"] != 0]
    table.insert(1, "label", table["feature"].map(labels))
    intercept = frozen["calibration"]["intercept"] + slope * model["intercept"]
    table = pd.DataFrame(
        [
            {"feature": "(intercept)", "label": "Intercept", "coefficient": intercept},
            *table.to_dict("records"),
        ],
        columns=table.columns,
    )
    shown = {"Term": list(table["label"]), "Column": ["", *table["feature"][1:]]}
    for heading, name in {"Coefficient": "coefficient", "If missing": "if_missing"}.items():
        shown[heading] = ["" if np.isnan(value) else f"{value:.6g}" for value in table[name]]
    notes = [
        f"The risk by {frozen['horizon']:g} is 1 / (1 + exp(−s)), where s is the intercept plus "
        "each coefficient times its column, in that column's own units."
    ]
    return table, Sheet.of(f"The equation of the frozen model, {frozen['method']}", shown, notes)


def _averaged(by_split: pd.DataFrame, settings: dict[str, Any]) -> pd.DataFrame:
    """These come from training rows, so the ratio is inverted as in Table 6."""
    ratio = 1 / holdout_ratio(settings["evaluation"])
    table = pd.DataFrame(
        [average(row, ratio, (0, 1)) for row in by_split.to_numpy()],
        by_split.index,
        Estimate._fields,
    )
    return table.sort_values("mean", ascending=False, kind="stable")


def _shown(table: pd.DataFrame) -> list[str]:
    return [interval(*row) for row in table[list(Estimate._fields)].to_numpy()]
