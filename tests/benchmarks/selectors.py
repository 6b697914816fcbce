"""Conservative mean, the L1 paths and forward search."""

import subprocess
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from sksurv.linear_model import CoxnetSurvivalAnalysis
from sksurv.util import Surv

import plain
from benchmarks.clock import timed
from benchmarks.models import ALPHA
from benchmarks.tables import Row
from strokerisk import ConservativeMeanSelector, RankingSVM
from strokerisk.home import ROOT
from strokerisk.select.conservative import nested_divisions
from strokerisk.select.forward import FoldSearch
from strokerisk.solvers.design import Design
from strokerisk.solvers.losses import CoxLoss, LogisticLoss
from strokerisk.solvers.path import PenalisedProblem

ADELIE = ROOT / ".venv" / "adelie" / "bin" / "python"


def by_ranks(X, y, outer_folds):
    """Algorithm 2, with every AUC from ``rankdata``."""

    def aucs(rows):
        cases, others = y["case"][rows].sum(), (~y["case"][rows]).sum()
        ranks = rankdata(X[rows], axis=0)[y["case"][rows]].sum(axis=0)
        return (ranks - cases * (cases + 1) / 2) / (cases * others)

    def signed(folds, k):
        sign = np.where(aucs((folds != k) & (folds >= 0)) >= 0.5, 1, -1)
        return 0.5 + sign * (aucs(folds == k) - 0.5)

    s = [[signed(folds, k) for k in range(10)] for folds in nested_divisions(y, outer_folds, 0)]
    return (np.mean(s, axis=1) - np.std(s, axis=1)).mean(axis=0)


def conservative_mean(sample):
    """Ranks take no weights, so both sides get the plain 0/1 outcome."""
    X, y = sample.X, sample.y.copy()
    y["weight"] = 1
    ours, fitted = timed(lambda: ConservativeMeanSelector().fit(X, y, sample.folds))
    theirs, scores = timed(lambda: by_ranks(X, y, sample.folds))
    accuracy = f"scores differ by {np.abs(fitted.scores_ - scores).max():.0e}"
    yield Row("conservative mean, Algorithm 2", "`rankdata`", ours, theirs, 50, accuracy)


def _path(sample, loss):
    """Thirty penalties, down to a twentieth of the largest."""
    problem = PenalisedProblem(Design.of(sample.X), loss(sample.y))
    penalties = problem.largest_l1 * np.geomspace(1, 0.05, 30)
    return penalties, [problem.solve(penalty) for penalty in penalties]


def _excess(objective, theirs, ours, penalties):
    """Each of their fits, and of ours, is the arguments of ``objective`` before the penalty."""
    pairs = zip(theirs, ours, penalties, strict=False)  # Coxnet may end its path early
    excess = np.array([objective(*a, l1) / objective(*b, l1) - 1 for a, b, l1 in pairs])
    return f"its objective is {excess.min():+.0e} to {excess.max():+.0e} from ours"


def liblinear(X, y, penalty):
    """It penalises the intercept; scaling that up leaves it nearly free."""
    C = 1 / (penalty * y["weight"].sum())
    model = LogisticRegression(
        C=C, l1_ratio=1, solver="liblinear", intercept_scaling=100, random_state=0
    )
    model.fit(X, y["case"], sample_weight=y["weight"])
    return model.coef_[0], model.intercept_[0]


def coxnet(X, y, penalties):
    model = CoxnetSurvivalAnalysis(l1_ratio=1, alphas=penalties)
    return model.fit(X, Surv.from_arrays(y["case"], y["followup"])).coef_.T


def _adelie(X, y, penalties, family, tolerance=1e-7):
    """By default at its own tolerance. It is handed the column order that it likes best."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "path.npz")
        outcome = {"case": y["case"], "weight": y["weight"], "time": y["followup"]}
        np.savez(path, X=X, penalties=penalties, tolerance=tolerance, **outcome)
        subprocess.run(
            [ADELIE, "-I", Path(__file__).with_name("adelie_path.py"), path, family], check=True
        )
        with np.load(path) as fit:
            return float(fit["seconds"]), list(zip(fit["coef"], fit["intercept"], strict=True))


def l1_logistic(sample):
    X, y = sample.X, sample.y
    ours, (penalties, solutions) = timed(lambda: _path(sample, LogisticLoss))
    for peer, target, (theirs, fits) in [
        ("liblinear", 10, timed(lambda: [liblinear(X, y, penalty) for penalty in penalties])),
        ("adelie", 2, _adelie(X, y, penalties, "logistic")),
        ("adelie, at 10⁻¹¹", 2, _adelie(X, y, penalties, "logistic", 1e-11)),
    ]:
        own = [(each.coef, each.intercept) for each in solutions]
        accuracy = _excess(partial(plain.logistic_objective, X, y), fits, own, penalties)
        yield Row("L1 logistic path", peer, ours, theirs, target, accuracy)


def l1_cox(sample):
    X, y = sample.X, sample.y
    ours, (penalties, solutions) = timed(lambda: _path(sample, CoxLoss))
    seconds, fits = _adelie(X, y, penalties, "cox")
    for peer, (theirs, path) in {
        "Coxnet": timed(lambda: coxnet(X, y, penalties)),
        "adelie": (seconds, [coef for coef, _ in fits]),
    }.items():
        own = [[each.coef] for each in solutions]
        accuracy = _excess(partial(plain.cox_objective, X, y), zip(path), own, penalties)
        yield Row("L1 Cox path", peer, ours, theirs, 2, accuracy)


def linear_svc(X, y):
    peer = LinearSVC(C=1 / (ALPHA * len(X)), class_weight="balanced")
    return peer.fit(X, y["case"], y["weight"])


def forward_search(sample):
    """Per candidate and fold, over the ten steps up to a size. Ours includes the held-out AUC."""
    X, y, held_out = sample.X[:, sample.prefiltered], sample.y, sample.folds == 0
    train, known = X[~held_out], y[~held_out]

    def fit_each(sets):
        return [linear_svc(train[:, s], known) for s in sets]

    search, seconds = FoldSearch(X, y, held_out, ALPHA), []
    for size in range(100):
        start = time.perf_counter()
        merit = search.try_candidates()
        seconds.append((time.perf_counter() - start) / len(merit))
        if size + 1 in (20, 100):
            sets = [[*range(size), j] for j in range(size, size + 10)]
            theirs, _ = timed(partial(fit_each, sets))
            exact = [
                RankingSVM(ALPHA).fit(train[:, s], known).score(X[held_out][:, s], y[held_out])
                for s in sets
            ]
            accuracy = f"AUC within {np.abs(merit[:10] - exact).max():.0e} of the exact SVM's"
            work = f"forward search, a candidate at {size + 1} features"
            yield Row(work, "`LinearSVC`", np.mean(seconds[-10:]), theirs / 10, 60, accuracy)
        search.choose(0)


BENCHMARKS = [conservative_mean, l1_logistic, l1_cox, forward_search]
