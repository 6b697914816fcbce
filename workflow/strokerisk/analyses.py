"""Each analysis as its tables, and each table as the methods in its rows."""

from collections.abc import Callable
from typing import NamedTuple

from strokerisk.impute import IMPUTERS
from strokerisk.methods import (
    COX_SVMS,
    EXISTING,
    RECOMMENDED,
    UNROUNDED,
    canonical,
    imputer_entry,
    label_of,
    lacks,
    parts_of,
)
from strokerisk.study import Study

FIGURE_2 = "figure2_train_vs_cv_auc"


class Layout(NamedTuple):
    """A table.

    Attributes:
        maker: the kind of job that writes it.
        against: for some methods, the plainer one that each is also compared with.
        labels: for some methods, a shorter name that serves in this table.
        reference: the method that differences are from.
        figures: the name and the caption of each figure that goes with it.
    """

    title: str
    methods: list[str] = []
    maker: str = "comparison"
    metrics: list[str] = ["auc"]
    against: dict[str, str] = {}
    labels: dict[str, str] = {}
    reference: str | None = None
    notes: list[str] = []
    figures: dict[str, str] = {}


def _median(pairs: str) -> list[str]:
    return [f"median+{pair}" for pair in pairs.split()]


def _paper(study: Study) -> dict[str, Layout]:
    imputed = [f"{name}+cm+svm" for name in ("median", "regression", "regem", "mean")]
    ablated = _median("cm+svm mean_auc+svm cm_cv+svm")
    return {
        "table2_imputation": Layout(
            "Table 2. Imputation",
            imputed,
            "imputers",
            against=dict.fromkeys(imputed, imputed[0]),
        ),
        "table3_selection": Layout(
            "Table 3. Test AUC by feature selection and model",
            _median("cm+svm cm+mcr l1lr+svm l1lr+mcr manual+svm manual+mcr"),
        ),
        "table4_auc": Layout(
            "Table 4. Test AUC against the Cox models",
            _median("cm+mcr cm+svm manual+svm forward+svm l1cox+cox manual+cox"),
        ),
        "table5_concordance": Layout(
            "Table 5. Test concordance index",
            _median("cm+mcr manual+mcr cm+svm manual+svm cm_mcr+cox manual+cox"),
            metrics=["concordance"],
        ),
        "table6_risk_factors": Layout(
            "Table 6. The features most associated with the outcome", maker="risk_factors"
        ),
        "ablations": Layout(
            "Ablations of conservative mean (the paper's section 4.3.3)",
            ablated,
            against=dict.fromkeys(ablated, ablated[0]),
            figures={FIGURE_2: "Figure 2. Train and cross-validated AUC by model size"},
        ),
    }


def _imputation(study: Study) -> dict[str, Layout]:
    methods = [f"{name}{way}+cm+svm" for name in IMPUTERS for way in ("", UNROUNDED)]
    return {
        "imputation_auc": Layout(
            "Test AUC by imputer, with conservative mean and the SVM",
            methods,
            labels={name: imputer_entry(name.split("+")[0]).label for name in methods},
            against=dict.fromkeys(methods, methods[0]),
            figures={"imputation_auc": "Test AUC by imputer"},
        ),
        "imputation_quality": Layout(
            "Each imputer's error on hidden values",
            methods,
            "quality",
            figures={"imputation_quality": "Each imputer's error on hidden values"},
        ),
    }


def _feature_sets(study: Study) -> dict[str, Layout]:
    sets = "all+svm manual+svm forward+svm forward_manual+svm forward+svm@aggregates"
    note = "Accuracy is at the threshold with the best sensitivity plus specificity in training."
    tables = {
        "feature_sets": Layout(
            "The SVM on different sets of features",
            _median(sets),
            metrics=["auc", "train_accuracy", "accuracy"],
            notes=[note],
            figures={"feature_sets": "Test AUC by set of features"},
        )
    }
    if study["data"]["aggregates"]:
        tables["feature_sets_aggregates"] = Layout("The aggregated features", maker="aggregates")
    return tables


def _cox(study: Study) -> dict[str, Layout]:
    models = ("cox", "cox_stratified", "fine_gray")
    methods = [
        f"median+{selector}+{model}" for selector in ("manual", "forward") for model in models
    ]
    notes = ["Hazard ratios need manual_features: after selection, their intervals would mislead."]
    tables = {
        "cox": Layout(
            "Variants of the Cox model",
            [*methods, "median+published+cox"],
            metrics=["auc", "concordance"],
            notes=[] if study["manual_features"] else notes,
            figures={"cox": "Test AUC of the Cox variants"},
        )
    }
    if study["manual_features"]:
        title = "Hazard ratios of the hand-picked features"
        tables["cox_hazard_ratios"] = Layout(
            title, maker="hazard_ratios", figures={"cox_hazard_ratios": title}
        )
    return tables


def _visits(study: Study) -> dict[str, Layout]:
    names = list(COX_SVMS) if len(study["visits"]) > 1 else ["cox_svm"]
    parts = {part for name in names for part in parts_of(study, name)}
    singly = [
        str(part) for part in sorted(parts, key=lambda part: (len(part.view), part.view, part))
    ]
    return {
        "visits": Layout(
            "Cox models of single visits, and the Cox-SVM that combines them",
            singly + names,
            metrics=["auc", "concordance"],
            reference=singly[-1],
            notes=[
                "Every row is scored on those who attended the last visit free of the event, with "
                "time running from it."
            ],
            figures={"visits": "Test AUC by visit, and combined"},
        ),
        "visits_cohort": Layout("The people and the features at each visit", maker="visits"),
    }


def _extensions(study: Study) -> dict[str, Layout]:
    pairs = [
        "cm+mcr cm+mcr_kernel",
        "cm+mcr cm+mcr_auc",
        "manual+mcr manual+mcr_kernel",
        "cm+svm l1_cm+svm",
        "forward+svm forward_cm+svm",
    ]
    return {
        "extensions": Layout(
            "The paper's proposals, each below its plain form",
            list(dict.fromkeys(_median(" ".join(pairs)))),
            against={proposal: plain for plain, proposal in map(_median, pairs)},
            figures={"extensions": "Test AUC of the paper's proposals"},
        )
    }


def _validation(
    study: Study, name: str, methods: list[str], reference: str | None
) -> dict[str, Layout]:
    """The tables and curves of some methods' risks."""
    caption = "Calibration, ROC and decision curves, with 95% bootstrap bands"
    table = Layout("", methods, "validation", reference=reference)
    optional = {
        f"{name}_{key}": table for key in ("thresholds", "subgroups") if study["clinical"][key]
    }
    return {f"{name}_validation": table._replace(figures={f"{name}_curves": caption}), **optional}


def _clinical(study: Study) -> dict[str, Layout]:
    clinical = study["clinical"]
    reference = "median+baseline+cox" if clinical["baseline"] else _default_reference(study)
    methods = [RECOMMENDED, reference, *(EXISTING + name for name in clinical["scores"])]
    methods += [clinical["freeze"], _default_reference(study), *_median("l1cox+cox cm+mcr")]
    methods, title = list(dict.fromkeys(methods)), "The recommended model beside its comparators"
    tables = {
        "clinical": Layout(
            title,
            methods,
            metrics=["auc", "concordance"],
            reference=reference,
            figures={"clinical": title},
        ),
        **_validation(study, "clinical", methods, reference),
        "clinical_features": Layout("", _median("l1cox+cox cm+mcr"), "drivers"),
        "clinical_stack": Layout("", maker="drivers"),
    }
    if clinical["freeze"] != RECOMMENDED:
        tables["clinical_equation"] = Layout("", maker="equation")
    return tables


def _external(study: Study) -> dict[str, Layout]:
    return _validation(study, "external", [], None)


def _default_reference(study: Study) -> str:
    return "median+manual+cox" if study["manual_features"] else "median+l1cox+cox"


ANALYSES: dict[str, Callable[[Study], dict[str, Layout]]] = {
    "paper": _paper,
    "imputation": _imputation,
    "feature_sets": _feature_sets,
    "cox": _cox,
    "visits": _visits,
    "extensions": _extensions,
    "clinical": _clinical,
    "external": _external,
}


def tables_of(study: Study) -> dict[str, Layout]:
    """The tables of the study's analyses, less the rows that it lacks the settings for."""
    wanted = {
        name: table for each in study["analyses"] for name, table in ANALYSES[each](study).items()
    }
    tables = {name: _without_lacking(table, study) for name, table in wanted.items()}
    methods = {name for table in tables.values() for name in table.methods}
    for name in map(canonical, study["methods"]):
        methods |= {name, *map(str, parts_of(study, name))}
    reference = _default_reference(study)
    if any(table.methods and not table.reference for table in tables.values()):
        methods.add(reference)
    if methods:
        tables["methods"] = Layout("Every method", sorted(methods), metrics=["auc", "concordance"])
    default = reference if reference in methods else None
    return {
        name: table._replace(reference=table.reference or default) for name, table in tables.items()
    }


def figures_of(study: Study) -> dict[str, str]:
    return {
        name: text for table in tables_of(study).values() for name, text in table.figures.items()
    }


def methods_of(study: Study) -> list[str]:
    """Every method that the study runs."""
    return tables_of(study).get("methods", Layout("")).methods


def with_risks(study: Study) -> list[str]:
    """The methods whose scores are also turned into absolute risks."""
    return tables_of(study).get("clinical", Layout("")).methods


def _without_lacking(table: Layout, study: Study) -> Layout:
    left_out: dict[str, list[str]] = {}
    for name in table.methods:
        left_out.setdefault(next(iter(lacks(study, name)), ""), []).append(name)
    methods = left_out.pop("", [])
    notes = [
        f"Left out, since the study gives no {key}: {'; '.join(map(label_of, names))}."
        for key, names in left_out.items()
    ]
    return table._replace(methods=methods, notes=table.notes + notes)
