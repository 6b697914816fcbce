"""Test AUC of ``recommended`` beside tuned peers, on the same five folds of each cohort."""

import json
import time

import lightgbm
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression
from sksurv import datasets
from sksurv.linear_model import CoxnetSurvivalAnalysis
from sksurv.util import Surv

from benchmarks.tables import print_table
from cohorts import NHANES, nhanes_study
from stages import cleaned, simulated
from strokerisk import MedianImputer, OutcomeFolds, RecommendedModel, auc, make_outcome
from strokerisk.arrays import spread_or_one
from strokerisk.cohort.framingham import write_framingham
from strokerisk.home import ROOT


def cohorts(folder):
    """Each as its name, features, time, event, competing event and horizon."""

    def of(path):
        cohort = cleaned(path)
        return cohort.X, cohort.time, cohort.event, cohort.competing

    write_framingham(folder / "framingham.csv", folder / "labels.csv")
    text = (ROOT / "config" / "framingham.yaml").read_text()
    (folder / "framingham.yaml").write_text(text.replace("{builtin: framingham}", "framingham.csv"))
    yield "Framingham", *of(folder / "framingham.yaml"), 3652
    for name, horizon in {
        "flchain": 1826,
        "gbsg2": 1095,
        "whas500": 365,
        "aids": 250,
        "breast_cancer": 1826,
        "veterans_lung_cancer": 90,
    }.items():
        X, y = getattr(datasets, f"load_{name}")()
        # flchain's chapter is the cause of death.
        X = pd.get_dummies(X.drop(columns="chapter", errors="ignore"), drop_first=True).to_numpy(
            float
        )
        yield name, X, y[y.dtype.names[1]], y[y.dtype.names[0]], np.zeros(len(y), bool), horizon
    causes = ["stroke_death", "cvd_death", "death"]
    for cause in causes if NHANES.is_dir() else []:
        study = nhanes_study()
        study["data"]["drop"] += causes
        study["outcome"]["event"]["column"] = cause
        (folder / "nhanes.yaml").write_text(json.dumps(study))
        for months in (60, 120):
            yield f"NHANES {cause}, {months} months", *of(folder / "nhanes.yaml"), months
    yield "simulated", *of(simulated(folder)), 1826


def elastic_net_cox(X, y, new, whole):
    alphas = _largest_alpha(*whole) * np.geomspace(0.9, 0.05 if X.shape[1] > 50 else 0.005, 25)
    model = CoxnetSurvivalAnalysis(l1_ratio=0.5, alphas=alphas, tol=1e-6)
    coef = model.fit(X, Surv.from_arrays(y["case"], y["followup"])).coef_
    return [new @ coef[:, min(step, coef.shape[1] - 1)] for step in range(25)]


def _largest_alpha(X, y):
    return 2 * np.abs((y["case"] - y["case"].mean()) @ X).max() / len(y)


def ridge_logistic(X, y, new, whole):
    model = LogisticRegression(warm_start=True, max_iter=500)
    return [
        model.set_params(C=C).fit(X, y["case"], y["weight"]).decision_function(new)
        for C in np.geomspace(1e-4, 1, 9)
    ]


def boosting(X, y, new, whole):
    scores = []
    for leaves in (4, 16):
        settings = {
            "objective": "binary",
            "num_leaves": leaves,
            "learning_rate": 0.05,
            "feature_fraction": 0.5,
            "max_bin": 63,
        }
        settings |= {"bagging_fraction": 0.8, "bagging_freq": 1, "num_threads": 1, "verbosity": -1}
        model = lightgbm.train(settings, lightgbm.Dataset(X, y["case"], weight=y["weight"]), 200)
        scores += [
            model.predict(new, num_iteration=rounds, num_threads=1) for rounds in (25, 50, 100, 200)
        ]
    return scores


PEERS = {"elastic-net Cox": elastic_net_cox, "ridge logistic": ridge_logistic, "boosting": boosting}


def tuned(peer, X, y, new):
    """At the setting with the best AUC over five inner folds. Boosting keeps the gaps."""
    if peer is not boosting:
        imputer = MedianImputer().fit(X)
        X, new = imputer.transform(X), imputer.transform(new)
        X, new = ((each - X.mean(axis=0)) / spread_or_one(X) for each in (X, new))
    merit = [
        [auc(y[b], s) for s in peer(X[a], y[a], X[b], (X, y))]
        for a, b in OutcomeFolds(5).split(X, y)
    ]
    return peer(X, y, new, (X, y))[np.mean(merit, axis=0).argmax()]


def folds_of(X, times, event, competing, horizon):
    for rows in OutcomeFolds(5).split(X, make_outcome(times, event, horizon, competing)):
        yield [
            part
            for r in rows
            for part in (X[r], make_outcome(times[r], event[r], horizon, competing[r]))
        ]


def one_fold(X, y, new, y_new):
    start = time.process_time()
    ours = RecommendedModel().fit(X, y).score(new, y_new)
    return (
        time.process_time() - start,
        ours,
        *(auc(y_new, tuned(peer, X, y, new)) for peer in PEERS.values()),
    )


def prediction(folder):
    header = ["cohort", "people × features", "cases", "recommended", *PEERS]
    print_table([*header, "against the best peer (SE)", "one fit"], _rows(folder))


def _rows(folder):
    means = []
    for name, X, times, event, competing, horizon in cohorts(folder):
        figures = np.array(
            Parallel(2)(
                delayed(one_fold)(*fold) for fold in folds_of(X, times, event, competing, horizon)
            )
        )
        means.append(figures[:, 1:].mean(axis=0))
        paired = figures[:, 1] - figures[:, 2 + means[-1][1:].argmax()]
        error = paired.std(ddof=1) / np.sqrt(len(paired))
        verdict = f"{paired.mean():+.3f} ({error:.3f})" + ", missed" * int(
            paired.mean() < -max(0.005, error)
        )
        cells = [name, "{:,} × {}".format(*X.shape), f"{np.mean(event & (times <= horizon)):.0%}"]
        cells += [*(f"{mean:.3f}" for mean in means[-1]), verdict, f"{figures[:, 0].mean():.0f} s"]
        yield cells
    overall = np.mean(means, axis=0)
    lead = f"{overall[0] - overall[1:].max():+.3f}"
    yield ["mean", "", "", *(f"{mean:.3f}" for mean in overall), lead, ""]
