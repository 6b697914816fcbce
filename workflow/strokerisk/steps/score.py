"""Applying saved fits to the rows that they never saw."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats
from strokerisk.methods import TRUE_RISK
from strokerisk.metrics.discrimination import auc, concordance
from strokerisk.steps.fit import Fit
from strokerisk.steps.impute import Preparation
from strokerisk.steps.split import Test


class Scored(NamedTuple):
    """Long tables over methods and splits. Only ``predictions`` has a row per person."""

    predictions: pd.DataFrame
    performance: pd.DataFrame
    fits: pd.DataFrame
    features: pd.DataFrame


def score_splits(splits: Iterator[tuple[Test, dict[str, Preparation], dict[str, Fit]]]) -> Scored:
    """Each item holds a split's test rows, its preparations by imputer, and its fits by method."""
    parts = defaultdict(list)
    for split, (test, preparations, fits) in enumerate(splits):
        prepared = {name: preparation.apply(test.X) for name, preparation in preparations.items()}
        scores: dict[str, Floats] = {}
        for method, fit in fits.items():
            imputer, columns, key = (
                method.split("+")[0],
                fit.features.columns,
                {"method": method, "split": split},
            )
            scores[method] = fit.model.decision_function(prepared[imputer].take(columns, axis=1))
            parts["fits"].append(pd.DataFrame([key | _describe(fit, preparations[imputer])]))
            chosen = {"feature": np.take(test.names, columns), "coefficient": fit.model.coef_}
            parts["features"].append(pd.DataFrame(key | chosen))
        if test.true_risk is not None:
            scores[TRUE_RISK] = test.true_risk
        for method, score in scores.items():
            people = {"id": test.ids, "split": split, "method": method, "score": score}
            parts["predictions"].append(pd.DataFrame(people))
            values = [auc(test.y, score), concordance(test.y, score)]
            figures = {
                "method": method,
                "split": split,
                "metric": ["auc", "concordance"],
                "value": values,
            }
            parts["performance"].append(pd.DataFrame(figures))
    tables = {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}
    return Scored(
        **{name: table.sort_values("method", kind="stable") for name, table in tables.items()}
    )


def _describe(fit: Fit, preparation: Preparation) -> dict[str, Any]:
    train_auc = cv_auc = np.nan
    if fit.curves and fit.position:
        size, setting = fit.position
        train_auc = fit.curves.train_auc[:, size, setting].mean()
        cv_auc = fit.curves.cv_auc[:, size, setting].mean()
    short = [] if preparation.imputer.converged_ else ["the imputer stopped short of its tolerance"]
    return {
        "features": len(fit.features.columns),
        "settings": " ".join(f"{name}={value:.4g}" for name, value in fit.setting.items()),
        "train_auc": train_auc,
        "cv_auc": cv_auc,
        "warnings": "; ".join(short + fit.warnings),
    }
