"""Applying saved fits to the rows that they never saw."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats
from strokerisk.methods import TRUE_RISK, Method
from strokerisk.metrics.classification import accuracy
from strokerisk.metrics.discrimination import auc, concordance
from strokerisk.steps.cox_svm import CoxSVM
from strokerisk.steps.fit import Fit
from strokerisk.steps.impute import Preparation
from strokerisk.steps.split import Test


class Fitted(NamedTuple):
    """All that one split's scoring needs."""

    tests: dict[str, Test]  # by view
    preparations: dict[tuple[str, str], Preparation]  # by view and imputer
    fits: dict[str, Fit | CoxSVM]  # by method


class Scored(NamedTuple):
    """Long tables over methods and splits. Only ``predictions`` has a row per person."""

    predictions: pd.DataFrame
    performance: pd.DataFrame
    fits: pd.DataFrame
    features: pd.DataFrame


def score_splits(splits: Iterable[Fitted]) -> Scored:
    parts = []
    for split, fitted in enumerate(splits):
        for method, test, score, fit in _scores(fitted):
            key = {"method": method, "split": split}
            metrics = {"auc": auc(test.y, score), "concordance": concordance(test.y, score)}
            described, features = [], {}
            if fit:
                metrics["accuracy"] = accuracy(test.y, score, fit.threshold)
                described = [key | _describe(fit, test)]
                features = key | {
                    "feature": np.take(test.names, fit.features.columns),
                    "coefficient": fit.model.coef_,
                }
            predictions = {"id": test.ids, "split": split, "method": method, "score": score}
            performance = key | {"metric": list(metrics), "value": list(metrics.values())}
            parts.append(
                [pd.DataFrame(each) for each in (predictions, performance, described, features)]
            )
    tables = (
        pd.concat(frame for frame in frames if len(frame)) for frames in zip(*parts, strict=True)
    )
    return Scored(*(table.sort_values("method", kind="stable") for table in tables))


def _scores(fitted: Fitted) -> Iterator[tuple[str, Test, Floats, Fit | None]]:
    """Each method's scores, with the test rows as its fit saw them."""
    prepared = {}
    for (view, imputer), preparation in fitted.preparations.items():
        test, short = fitted.tests[view], not preparation.imputer.converged_
        warnings = test.warnings + ["the imputer stopped short of its tolerance"] * short
        prepared[view, imputer] = test._replace(X=preparation.apply(test.X), warnings=warnings)
    scores = {}
    for name, fit in fitted.fits.items():
        if isinstance(fit, Fit):
            method = Method.parse(name)
            test = prepared[method.view, method.imputer]
            scores[name] = fit.scores(test.X)
            yield name, test, scores[name], fit
    for name, fit in fitted.fits.items():
        if isinstance(fit, CoxSVM):
            test = fitted.tests["visit1"]._replace(X=fit.prepare(scores), names=fit.parts)
            yield name, test, fit.fit.scores(test.X), fit.fit
    if (base := fitted.tests.get("base")) and base.true_risk is not None:
        yield TRUE_RISK, base, base.true_risk, None


def _describe(fit: Fit, test: Test) -> dict[str, Any]:
    train_auc = cv_auc = np.nan
    if fit.curves and fit.position:
        size, setting = fit.position
        train_auc = fit.curves.train_auc[:, size, setting].mean()
        cv_auc = fit.curves.cv_auc[:, size, setting].mean()
    return {
        "features": len(fit.features.columns),
        "settings": " ".join(f"{name}={value:.4g}" for name, value in fit.setting.items()),
        "train_auc": train_auc,
        "cv_auc": cv_auc,
        "train_accuracy": fit.train_accuracy,
        "warnings": "; ".join(test.warnings + fit.warnings),
    }
