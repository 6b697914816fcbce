"""Each analysis as its tables, and each table as the methods in its rows."""

from typing import Any, NamedTuple

from strokerisk.methods import Method


class Analysis(NamedTuple):
    tables: dict[str, list[str]]  # the methods in each table's rows
    figures: dict[str, str]  # each figure's caption


def _median(*pairs: str) -> list[str]:
    return [f"median+{pair}" for pair in pairs]


ANALYSES = {
    "paper": Analysis(
        {
            "table2_imputation": [
                f"{name}+cm+svm" for name in ("median", "regression", "regem", "mean")
            ],
            "table3_selection": _median(
                "cm+svm", "cm+mcr", "l1lr+svm", "l1lr+mcr", "manual+svm", "manual+mcr"
            ),
            "table4_auc": _median(
                "cm+mcr", "cm+svm", "manual+svm", "forward+svm", "l1cox+cox", "manual+cox"
            ),
            "table5_concordance": _median(
                "cm+mcr", "manual+mcr", "cm+svm", "manual+svm", "cm_mcr+cox", "manual+cox"
            ),
            "table6_risk_factors": [],
            "ablations": _median("cm+svm", "mean_auc+svm", "cm_cv+svm"),
        },
        {"figure2_train_vs_cv_auc": "Figure 2. Train and cross-validated AUC by model size"},
    ),
}


def tables_of(study: dict[str, Any]) -> dict[str, list[str]]:
    """The rows of each table of the study's analyses, less those that it lacks the settings for."""
    tables = {
        table: [name for name in names if not Method.parse(name).lacks(study)]
        for analysis in study["analyses"]
        for table, names in ANALYSES[analysis].tables.items()
    }
    in_tables = [name for names in tables.values() for name in names]
    listed = [str(Method.parse(name)) for name in study["methods"]]
    return tables | {"methods": sorted({*in_tables, *listed})}


def figures_of(study: dict[str, Any]) -> dict[str, str]:
    return {k: v for name in study["analyses"] for k, v in ANALYSES[name].figures.items()}


def methods_of(study: dict[str, Any]) -> list[str]:
    """Every method that the study runs."""
    return tables_of(study)["methods"]


def reference_of(study: dict[str, Any]) -> str | None:
    """The method that the others are compared with, if the study runs it."""
    name = "median+manual+cox" if study["manual_features"] else "median+l1cox+cox"
    return name if name in methods_of(study) else None
