"""Applying saved fits to the rows that they never saw."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from strokerisk.arrays import Floats
from strokerisk.methods import RECOMMENDED, TRUE_RISK, Method
from strokerisk.metrics.calibration import Calibration, agreement
from strokerisk.metrics.classification import accuracy
from strokerisk.metrics.discrimination import auc, concordance
from strokerisk.steps.cox_svm import CoxSVM
from strokerisk.steps.existing import ExistingScore
from strokerisk.steps.fit import Fit
from strokerisk.steps.impute import Preparation
from strokerisk.steps.split import Test


class Fitted(NamedTuple):
    """All that one split's scoring needs."""

    tests: dict[str, Test]  # by view
    preparations: dict[tuple[str, str], Preparation]  # by view and imputer
    fits: dict[str, Fit | CoxSVM | ExistingScore]  # by method
    calibrations: dict[str, Calibration]  # of the methods that need one to give risks


class Scored(NamedTuple):
    """Long tables over methods and splits. Only ``predictions`` has a row per person."""

    predictions: pd.DataFrame
    performance: pd.DataFrame
    fits: pd.DataFrame
    features: pd.DataFrame


class _Applied(NamedTuple):
    method: str
    test: Test  # as the fit saw it
    score: Floats
    fit: Fit | None = None
    risk: Floats | None = None


def score_splits(splits: Iterable[Fitted]) -> Scored:
    parts = [_tables(each, split) for split, fitted in enumerate(splits) for each in _apply(fitted)]
    tables = (
        pd.concat([frame for frame in frames if len(frame)] or frames)
        for frames in zip(*parts, strict=True)
    )
    return Scored(*(table.sort_values("method", kind="stable") for table in tables))


def _apply(fitted: Fitted) -> Iterator[_Applied]:
    prepared, base = {}, fitted.tests["base"]
    scores: dict[str, Floats] = {}
    for (view, imputer), preparation in fitted.preparations.items():
        test, short = fitted.tests[view], not preparation.imputer.converged_
        warnings = test.warnings + ["the imputer stopped short of its tolerance"] * short
        prepared[view, imputer] = test._replace(X=preparation.apply(test.X), warnings=warnings)
    # A Cox-SVM comes after the fits whose scores it takes.
    for name, fit in sorted(fitted.fits.items(), key=lambda item: isinstance(item[1], CoxSVM)):
        calibration = fitted.calibrations.get(name)
        if isinstance(fit, ExistingScore):
            score = fit.scores(base.ids)
            yield _Applied(name, base, score, risk=fit.calibration.risk(score))
            continue
        if isinstance(fit, CoxSVM):
            test = fitted.tests["visit1"]._replace(X=fit.prepare(scores), names=fit.parts)
            fit = fit.fit
        elif name == RECOMMENDED:
            test, calibration = base, fit.model.calibration_
        else:
            method = Method.parse(name)
            test = prepared[method.view, method.imputer]
        score = fit.scores(test.X)
        scores[name] = fit.standardised(score)
        yield _Applied(
            name, test, score, fit, calibration.risk(scores[name]) if calibration else None
        )
    if base.true_risk is not None:
        yield _Applied(
            TRUE_RISK, base, base.true_risk, risk=base.true_risk if fitted.calibrations else None
        )


def _tables(applied: _Applied, split: int) -> list[pd.DataFrame]:
    method, test, score, fit, risk = applied
    key = {"method": method, "split": split}
    predictions = {"id": test.ids, "split": split, "method": method, "score": score}
    metrics = {"auc": auc(test.y, score), "concordance": concordance(test.y, score)}
    if risk is not None:
        predictions["risk"] = risk
        metrics |= agreement(test.y, risk)
    described = pd.DataFrame(columns=[*key, "features", "train_accuracy", "warnings"])
    features = pd.DataFrame(columns=[*key, "feature", "coefficient"])
    if fit:
        metrics["accuracy"] = accuracy(test.y, score, fit.threshold)
        described = pd.DataFrame([key | _describe(fit, test)])
        names = np.take(test.names, fit.features.columns)
        features = pd.DataFrame(
            key | {"feature": names, "coefficient": getattr(fit.model, "coef_", np.nan)}
        )
    performance = pd.DataFrame(key | {"metric": list(metrics), "value": list(metrics.values())})
    return [pd.DataFrame(predictions), performance.dropna(), described, features]


def _describe(fit: Fit, test: Test) -> dict[str, Any]:
    return {
        "features": len(fit.features.columns),
        "settings": " ".join(f"{name}={value:.4g}" for name, value in fit.setting.items()),
        "train_auc": fit.train_auc,
        "cv_auc": fit.cv_auc,
        "train_accuracy": fit.train_accuracy,
        "warnings": "; ".join(test.warnings + fit.warnings),
    }
