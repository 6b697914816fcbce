"""Table 2: how close each imputer comes to hidden values, and the AUC that follows."""

from typing import Any

import pandas as pd

from strokerisk.arrays import Floats, Indices
from strokerisk.impute.quality import MEASURES, Quality
from strokerisk.methods import Method, imputer_entry
from strokerisk.metrics.intervals import Estimate, average
from strokerisk.report.results import Results
from strokerisk.report.sheet import Sheet, interval

_SHOWN = {"rmsd": "RMSD", "mad": "MAD", "bias": "Bias"}


def imputation_table(
    results: Results, methods: list[str], qualities: list[Quality]
) -> tuple[pd.DataFrame, Sheet]:
    """Every imputer on all features; and again on the fewer that one of them covers."""
    scopes = sorted({len(each.covered): each.covered for each in qualities}.items(), reverse=True)
    summary = results.summary(methods, "auc").to_dict("records")
    records, rows = [], []
    for count, columns in scopes:
        for method, quality, figures in zip(methods, qualities, summary, strict=True):
            label = imputer_entry(Method.parse(method).imputer).label
            record: dict[str, Any] = {
                "method": method,
                "label": label[0].upper() + label[1:],
                "features": count,
            }
            row = [record["label"], str(count)]
            for measure in _SHOWN:
                estimate = over_features(quality.errors[:, MEASURES.index(measure)], columns)
                record |= zip(
                    [measure, f"{measure}_lower", f"{measure}_upper"], estimate, strict=True
                )
                row.append(interval(*estimate, digits=4))
            auc = [
                interval(*results.estimate(method, "auc")),
                results.shown_difference(method, "auc", methods[0]),
            ]
            rows.append([*row, *(auc if count == scopes[0][0] else ["", ""])])
            records.append(figures | record)

    notes = [
        "RMSD, mean absolute deviation and bias come from hiding one feature at a time in each "
        "fold of the first split's training rows. They are on each feature's min–max scale, "
        "averaged over features. Discrete features are rounded. AUC is that of conservative mean "
        "with the SVM."
    ]
    if len(scopes) > 1:
        notes.append(
            f"Regularised EM runs on {scopes[1][0]} features, and the rest get their median. The "
            "lower rows compare the imputers on those features alone."
        )
    notes += [
        f"{record['label']} stopped short of its tolerance in some folds."
        for record, quality in zip(records, qualities, strict=False)
        if not quality.converged
    ]
    header = ["Imputation", "Features", *_SHOWN.values(), "Test AUC", "Difference from the median"]
    sheet = Sheet("Table 2. Imputation", header, rows, notes + results.notes(methods))
    leading = ["method", "label", "features"]
    table = pd.DataFrame(records).rename(
        columns={"mean": "auc", "lower": "auc_lower", "upper": "auc_upper"}
    )
    return table[[*leading, *table.columns.drop(leading)]], sheet


def over_features(errors: Floats, columns: Indices) -> Estimate:
    """The average over features in each fold (a row of ``errors``), then over the folds."""
    by_fold = pd.DataFrame(errors[:, columns]).mean(axis=1).dropna()
    return average(by_fold, 1 / (len(errors) - 1))
