"""Each imputer's error on hidden values: Table 2, and the earlier report's Tables 1, 5 and 6."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from strokerisk.arrays import Floats, Indices
from strokerisk.impute.quality import Quality
from strokerisk.methods import UNROUNDED, Method, imputer_entry
from strokerisk.metrics.intervals import Estimate, average
from strokerisk.report.comparisons import published
from strokerisk.report.results import Results, columns, with_limits
from strokerisk.report.sheet import Sheet, capitalised, interval

MEASURES = {"rmsd": "RMSD", "mad": "MAD", "bias": "Bias", "variance": "Proportionate variance"}
_METHOD = (
    "Errors come from hiding one feature at a time in each fold of the first split's training "
    "rows. They are on each feature's min–max scale. MAD is the mean absolute deviation."
)


def imputation_table(results: Results, qualities: list[Quality]) -> tuple[pd.DataFrame, Sheet]:
    """Table 2."""
    methods, records = results.methods, []
    summary = results.summary(methods).rename(
        columns={"mean": "auc", "lower": "auc_lower", "upper": "auc_upper"}
    )
    for scope in _scopes(qualities):
        for method, quality in zip(methods, qualities, strict=True):
            record = _identity(method, scope)
            for measure in ("rmsd", "mad", "bias"):
                record |= columns(measure, _over_features(quality.by_fold(measure), scope))
            records.append(record)
    table = pd.DataFrame(records).merge(summary.drop(columns="label"), on="method", how="left")

    blanks = [""] * (len(table) - len(methods))
    shown = {"Imputation": list(table["label"]), "Features": list(map(str, table["features"]))}
    for measure in ("rmsd", "mad", "bias"):
        estimates = table[with_limits(measure)].to_numpy()
        shown[MEASURES[measure]] = [interval(mean, low, high, 4) for mean, low, high in estimates]
    shown["Test AUC"] = [interval(*results.estimate(name, "auc")) for name in methods] + blanks
    shown["Change from the median"] = [
        results.shown_difference(name, "auc", methods[0]) for name in methods
    ] + blanks
    shown["Published AUC"] = published(results, methods, "auc") + blanks
    notes = [
        _METHOD,
        "Discrete features are rounded. AUC is that of conservative mean with the SVM.",
    ]
    notes += [*_caveats(methods, qualities), *results.notes()]
    return table, Sheet.of(results.settings["title"], shown, notes)


def quality_table(settings: dict[str, Any], qualities: list[Quality]) -> tuple[pd.DataFrame, Sheet]:
    """Every measure, in training and test rows: its maximum, average and minimum over features."""
    records = []
    for scope in _scopes(qualities):
        for method, quality in zip(settings["methods"], qualities, strict=True):
            for measure in MEASURES:
                for rows in ("train", "test"):
                    errors = quality.by_fold(measure, UNROUNDED not in method, rows == "train")
                    by_feature = pd.DataFrame(errors[:, scope]).mean()
                    record = _identity(method, scope) | {
                        "rows": rows,
                        "measure": measure,
                        "maximum": by_feature.max(),
                    }
                    records.append(
                        record
                        | _over_features(errors, scope)._asdict()
                        | {"minimum": by_feature.min()}
                    )
    table = pd.DataFrame(records)

    cells = table[["mean", "minimum", "maximum"]].apply(
        lambda row: interval(*row).replace("(", "[").replace(")", "]"), axis=1
    )
    wide = (
        table.assign(cell=cells)
        .pivot_table("cell", ["features", "label", "rows"], "measure", "first", sort=False)
        .reset_index()
    )
    shown = {
        "Imputation": list(wide["label"]),
        "Features": list(map(str, wide["features"])),
        "Rows": list(wide["rows"]),
    }
    shown |= {label: list(wide[measure]) for measure, label in MEASURES.items()}
    notes = [
        (
            "Each cell is the average over features, and in brackets their range; the CSV file "
            "has each average's 95% interval."
        ),
        _METHOD,
        "Proportionate variance is the fills' variance over the true values'. In training rows the "
        "hot deck can be its own donor, so its error there says nothing.",
        *_caveats(settings["methods"], qualities),
    ]
    return table, Sheet.of(settings["title"], shown, notes)


def _scopes(qualities: list[Quality]) -> list[Indices]:
    """All features; and again the fewer that one imputer covers."""
    by_size = {len(quality.covered): quality.covered for quality in qualities}
    return [by_size[size] for size in sorted(by_size, reverse=True)]


def _identity(method: str, scope: Indices) -> dict[str, Any]:
    label = capitalised(imputer_entry(Method.parse(method).imputer).label)
    return {"method": method, "label": label, "features": len(scope)}


def _caveats(methods: list[str], qualities: list[Quality]) -> Iterator[str]:
    for scope in _scopes(qualities)[1:]:
        yield (
            f"Regularised EM runs on {len(scope)} features, and the rest get their median. The "
            "lower rows compare the imputers on those features alone."
        )
    for method, quality in zip(methods, qualities, strict=True):
        if not quality.converged:
            yield (
                f"{_identity(method, quality.covered)['label']} stopped short of its tolerance "
                f"in some folds."
            )


def _over_features(errors: Floats, scope: Indices) -> Estimate:
    """The average over features in each fold (a row of ``errors``), then over the folds."""
    by_fold = pd.DataFrame(errors[:, scope]).mean(axis=1).dropna()
    return average(by_fold, 1 / (len(errors) - 1))
