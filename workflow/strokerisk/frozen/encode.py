"""The fitted parts of a frozen model, to JSON and back.

These names are the file format. To change one, raise ``FORMAT`` and keep reading the old.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from strokerisk.arrays import Floats
from strokerisk.recommended.stack import Stack
from strokerisk.recommended.terms import Terms
from strokerisk.registry import resolve

FORMAT = 1

# What each imputer has learnt, beside the column statistics. None of it is a row of data.
_STATISTICS = ["mean_", "median_", "scale_", "levels_"]
_IMPUTERS = {
    "regression": ("impute.regression:RegressionImputer", ["coef_", "intercept_"]),
    "regem": ("impute.regem:RegularisedEMImputer", ["covered_", "normal_"]),
    "svd": ("impute.low_rank:SVDImputer", ["factors_"]),
    "svt": ("impute.low_rank:SVTImputer", ["factors_"]),
}
_RECORDS = {"normal_": "solvers.regem:Normal", "factors_": "solvers.low_rank:Factors"}
_INDICES = ("covered_", "flagged", "curved")


def encode_stack(stack: Stack) -> dict[str, Any]:
    return {
        "kind": "stack",
        "terms": _plain(stack.terms),
        "coefficients": _plain(stack.coef),
        "trees": stack.trees,
        "tree_weights": _plain(stack.tree_weights),
    }


def encode_linear(
    imputer: Any, name: str, used: Any, coef: Floats, intercept: float
) -> dict[str, Any]:
    """``coef`` is in the features' own units. An imputer of one value a column becomes a list."""
    model = {"kind": "linear", "coefficients": _plain(coef[used]), "intercept": intercept}
    if name not in _IMPUTERS:
        return model | {
            "fills": _plain(imputer.transform(np.full((1, len(coef)), np.nan))[0, used])
        }
    state = {field: _plain(getattr(imputer, field)) for field in _STATISTICS + _IMPUTERS[name][1]}
    return model | {"imputer": {"name": name, "rounding": imputer.rounding, "state": state}}


def needs_every_feature(imputer: str) -> bool:
    return imputer in _IMPUTERS


def decode(model: dict[str, Any]) -> Callable[[Floats], Floats]:
    """The function from features, with their gaps, to scores."""
    coef = _array(model["coefficients"])
    if model["kind"] == "stack":
        terms = Terms(**{name: _array(values, name) for name, values in model["terms"].items()})
        return Stack(terms, coef, model["trees"], _array(model["tree_weights"])).scores
    fill = _filler(model)
    return lambda X: np.einsum("ij,j->i", fill(X), coef) + model["intercept"]


def _filler(model: dict[str, Any]) -> Callable[[Floats], Floats]:
    if "fills" in model:
        return lambda X: np.where(np.isnan(X), model["fills"], X)
    saved = model["imputer"]
    imputer = resolve(_IMPUTERS[saved["name"]][0])(rounding=saved["rounding"])
    for field, value in saved["state"].items():
        if field in _RECORDS:
            setattr(
                imputer, field, resolve(_RECORDS[field])(**{k: _array(v) for k, v in value.items()})
            )
        else:
            setattr(imputer, field, _array(value, field))
    imputer.n_features_in_ = len(imputer.mean_)
    return imputer.transform


def _plain(value: Any) -> Any:
    """JSON has no infinity or NaN, so those are written as text."""
    if hasattr(value, "_asdict"):
        return {name: _plain(each) for name, each in value._asdict().items()}
    array = np.asarray(value)
    return (
        np.where(np.isfinite(array), array.astype(object), array.astype(str)).tolist()
        if not np.isfinite(array).all()
        else array.tolist()
    )


def _array(values: Any, name: str = "") -> Floats:
    return np.array(values, np.int64 if name in _INDICES else float)
