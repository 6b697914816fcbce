"""Every estimator and every command, on cohorts of many shapes."""

import time

import numpy as np
from sklearn.preprocessing import scale

import strokerisk
from benchmarks.runs import command
from benchmarks.shapes import SHAPES
from benchmarks.tables import duration, print_table

SURVEYED = ["small", "usual", "wide", "yes_no", "many_cases", "dropout"]
MODEL_FEATURES = 200


def estimators(folder):
    """A fit, and then its transform or decision function on the same rows."""
    cohorts = [SHAPES[name].arrays() for name in SURVEYED]
    kinds = [getattr(strokerisk, name) for name in strokerisk.__all__]

    def row(kind):
        _fit_and_apply(kind, *cohorts[0])  # loads its kernels
        return [f"`{kind.__name__}`", *(_fit_and_apply(kind, *cohort) for cohort in cohorts)]

    print_table(["estimator", *SURVEYED], (row(kind) for kind in kinds if hasattr(kind, "fit")))


def _fit_and_apply(kind, X, y):
    """Models and RegEM get the most features that the workflow gives them by default."""
    estimator = kind()
    if hasattr(kind, "fit_grid") or kind is strokerisk.RegularisedEMImputer:
        X = X[:, :MODEL_FEATURES].copy()
    if not kind.takes_gaps:
        X = scale(strokerisk.MedianImputer().fit_transform(X))
    if kind is strokerisk.StratifiedCoxModel:
        X[:, 0] = np.arange(len(X)) % 3
    start = time.perf_counter()
    estimator.fit(X, y)
    (getattr(estimator, "decision_function", None) or estimator.transform)(X)
    return duration(time.perf_counter() - start) + ", stopped short" * (not estimator.converged_)


def commands(folder):
    """In this order, so that each does only the work that the ones before have left."""
    steps = {
        "`--help`": "--help",
        "`init`": "init cohort.csv --output draft.yaml",
        "`run`, dry": "run study.yaml --dry-run",
        "`run audit`": "run study.yaml audit",
        "`run`, with `clinical`": "run study.yaml",
        "`run`, with nothing to do": "run study.yaml",
        "`run archive`": "run study.yaml archive",
        "`verify`": "verify results/study/archive.zip",
        "`predict`": "predict results/study/model/model.json cohort.csv --output risks.csv",
    }
    shapes = ["small", "wide", "usual"]
    for name in shapes:
        SHAPES[name].write_study(folder / name, analyses=["clinical"])
    rows = (
        [label, *(duration(command(folder / name, "strokerisk", *line.split())) for name in shapes)]
        for label, line in steps.items()
    )
    print_table(["command", *shapes], rows)
