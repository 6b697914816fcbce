"""Fitting a method on everyone, and describing it so that it can be applied elsewhere."""

from typing import Any

import numpy as np

from strokerisk.arrays import Floats, Indices
from strokerisk.cohort.recipe import Column
from strokerisk.frozen.encode import FORMAT, encode_linear, encode_stack, needs_every_feature
from strokerisk.impute.imputer import MOST_LEVELS
from strokerisk.methods import RECOMMENDED, UNROUNDED
from strokerisk.metrics.calibration import Calibration, calibrate
from strokerisk.recommended.model import RecommendedModel
from strokerisk.steps.chain import out_of_fold_scores, run_chain
from strokerisk.steps.split import Training


def freeze(everyone: Training, recipe: list[Column], settings: dict[str, Any]) -> dict[str, Any]:
    """The content of ``model.json``."""
    fit = _recommended if settings["method"] == RECOMMENDED else _linear
    model, used, calibration = fit(everyone, settings)
    sources = {everyone.sources[j] for j in used}
    return {
        "format": FORMAT,
        "about": settings["about"],
        "method": settings["method"],
        "horizon": settings["horizon"],
        "id": settings["id"],
        "columns": [column._asdict() for column in recipe if column.name in sources],
        "features": [everyone.names[j] for j in used],
        "usual_ranges": [_usual_range(everyone.X[:, j], settings["min_count"]) for j in used],
        "usual_values": {
            everyone.names[j]: common
            for j in used
            if (common := _common_values(everyone.X[:, j], settings["min_count"]))
        },
        "calibration": calibration._asdict(),
        "model": model,
    }


def _recommended(
    everyone: Training, settings: dict[str, Any]
) -> tuple[dict[str, Any], Indices, Calibration]:
    model = RecommendedModel(settings["seed"]).fit(everyone.X, everyone.y)
    return encode_stack(model.stack_), np.arange(len(everyone.names)), model.calibration_


def _linear(
    everyone: Training, settings: dict[str, Any]
) -> tuple[dict[str, Any], Indices, Calibration]:
    preparation, fit = run_chain(settings["chain"], everyone)
    # Fills are rounded only to values that enough people have, since those values are saved.
    for levels, values in zip(preparation.imputer.levels_, everyone.X.T, strict=True):
        common = _common_values(values, settings["min_count"])
        levels[:] = common + [np.inf] * (len(levels) - len(common))
    calibration = calibrate(
        everyone.y, out_of_fold_scores(settings["chain"], settings["seed"], everyone)
    )
    coef = np.zeros(len(everyone.names))
    coef[fit.features.columns] = fit.model.coef_
    coef /= preparation.scale * fit.spread
    imputer = settings["method"].split("+")[0].removesuffix(UNROUNDED)
    used = np.arange(len(coef)) if needs_every_feature(imputer) else np.sort(fit.features.columns)
    intercept = float(fit.standardised(fit.model.intercept_) - coef @ preparation.mean)
    return encode_linear(preparation.imputer, imputer, used, coef, intercept), used, calibration


def _common_values(values: Floats, min_count: int) -> list[float]:
    """Of a discrete feature; none for a continuous one."""
    levels, people = np.unique(values[~np.isnan(values)], return_counts=True)
    return levels[people >= min_count].tolist() if len(levels) <= MOST_LEVELS else []


def _usual_range(values: Floats, min_count: int) -> list[float]:
    """The range less its few most extreme people, to three digits, so that it is no one's value."""
    known = np.sort(values[~np.isnan(values)])
    inside = min(min_count - 1, (len(known) - 1) // 2)
    step = 10 ** np.floor(np.log10(known[-1 - inside] - known[inside] or 1) - 2)
    low, high = np.floor(known[inside] / step) * step, np.ceil(known[-1 - inside] / step) * step
    return [float(f"{low:.12g}"), float(f"{high:.12g}")]
