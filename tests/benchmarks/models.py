"""MCR and the SVM, from a cold start."""

from functools import partial

import numpy as np
from lifelines import CoxPHFitter
from rehline import ReHLine
from sksurv.svm import FastSurvivalSVM
from sksurv.util import Surv

import plain
from benchmarks.clock import timed
from benchmarks.tables import Row
from strokerisk import (
    CoxModel,
    FineGrayModel,
    KernelMCR,
    MarginCensoredRegression,
    RankingMCR,
    RankingSVM,
    StratifiedCoxModel,
)
from strokerisk.models.cox import fit_lifelines, lifelines_table
from strokerisk.models.mcr import case_ratio

GAMMA, L1, ALPHA = 0.1, 1e-4, 0.1


def _rehline(X, y, C, offset, scale, tolerance):
    """ReHLine has no free intercept. It gets a constant column, penalised less the larger it is."""
    features = X.shape[1]
    case, v = y["case"], y["weight"] / y["weight"].sum() / (2 * GAMMA)
    hinge, root = C * v * ~case, np.sqrt(2 * v * case)
    lasso, none = np.full(features, L1 / (2 * GAMMA)), np.zeros(features)
    S, T = np.r_[root, none], np.r_[root * (offset - plain.hazard_values(y)), none]
    model = ReHLine(
        U=np.array([np.r_[hinge, lasso], np.r_[0 * hinge, -lasso]]),
        V=np.array([np.r_[hinge * (1 + offset), none], 0 * S]),
        S=np.array([S, -S]),
        T=np.array([T, -T]),
        Tau=np.array([S, S]),
        tol=tolerance,
        max_iter=100_000,
    )
    coef = model.fit(
        np.block([[X, np.full((len(X), 1), scale)], [np.eye(features, features + 1)]])
    ).coef_
    return coef[:-1], offset + scale * coef[-1]


def _mcr(X, y):
    C, work = case_ratio(y), f"MCR fit, {X.shape[1]} features"

    def excess(coef, intercept):
        reached = [plain.mcr_objective(X, y, *fit, C, GAMMA) for fit in [(coef, intercept), best]]
        return reached[0] / reached[1] - 1

    ours, fast = timed(lambda: MarginCensoredRegression(C, GAMMA).fit(X, y))
    theirs, defined = timed(lambda: MarginCensoredRegression(C, GAMMA, solver="cvxpy").fit(X, y))
    best = defined.coef_, defined.intercept_
    accuracy = f"our objective is {excess(fast.coef_, fast.intercept_):+.0e} from cvxpy's"
    yield Row(work, "cvxpy, Clarabel", ours, theirs, 50, accuracy)

    # The peer gets the quickest of these scales and tolerances that comes within 1e-6.
    for peer, offset, scales, target in [
        ("ReHLine", 0, [3, 10, 30], 3),
        ("ReHLine, told the optimal intercept", best[1], [0], None),
    ]:
        results = []
        for scale in scales:
            runs = (
                partial(_rehline, X, y, C, offset, scale, 0.1**digits) for digits in range(1, 8)
            )
            if run := next((run for run in runs if excess(*run()) < 1e-6), None):
                results.append((timed(run)[0], excess(*run())))
        if not results:  # it never came that close
            continue
        theirs, reached = min(results)
        yield Row(work, peer, ours, theirs, target, f"its objective is {reached:+.0e} from cvxpy's")


def survival_svm(X, y):
    """With one time for cases and one for the rest, it ranks the same pairs as ours."""
    known = y["weight"] > 0
    case = y["case"][known]
    peer = FastSurvivalSVM(alpha=1 / (ALPHA * case.sum() * (~case).sum()), random_state=0)
    return peer.fit(X[known], Surv.from_arrays(case, 2.0 - case))


def _svm(X, y):
    ours, fitted = timed(lambda: RankingSVM(ALPHA).fit(X, y))
    theirs, _ = timed(lambda: survival_svm(X, y))
    accuracy = f"our duality gap is {fitted.solution_.certificate:.0e}"
    yield Row(f"SVM fit, {X.shape[1]} features", "`FastSurvivalSVM`", ours, theirs, 5, accuracy)


def mcr(sample):
    for size in (30, 200):
        yield from _mcr(sample.best(size), sample.y)


def svm(sample):
    for size in (30, 200):
        yield from _svm(sample.best(size), sample.y)


def _kernel_mcr(X, y):
    ours, fitted = timed(lambda: KernelMCR().fit(X, y))
    defined = MarginCensoredRegression(gamma=1e-3, l1=0, solver="cvxpy")
    theirs, peer = timed(lambda: defined.fit(fitted.solution_.mapping.apply(X), y), 1)
    excess = fitted.solution_.linear.objective / peer.solution_.objective - 1
    return "kernel MCR", "cvxpy", ours, theirs, f"our objective is {excess:+.0e} from cvxpy's"


def _mcr_for_auc(X, y):
    """cvxpy needs every pair, so both sides get at most 600 people."""
    X, y = X[:600], y[:600]
    ours, fitted = timed(lambda: RankingMCR(ALPHA, 0.3).fit(X, y))
    theirs, optimum = timed(lambda: plain.ranking_optimum(X, y, ALPHA, 0.3), 1)
    excess = fitted.solution_.objective / optimum - 1
    return (
        f"MCR for AUC, on {len(y)} people",
        "cvxpy",
        ours,
        theirs,
        f"our objective is {excess:+.0e} from cvxpy's",
    )


def _stratified(X, y):
    strata = np.arange(len(y)) % 3
    ours, fitted = timed(lambda: StratifiedCoxModel().fit(np.column_stack([strata, X]), y))
    theirs, (peer, _) = timed(lambda: fit_lifelines(X, y, 0.01, strata), 1)
    apart = np.abs(fitted.coef_[1:] - peer.params_).max()
    return "stratified Cox", "lifelines", ours, theirs, f"coefficients differ by {apart:.0e} (ties)"


def _cox(X, y):
    ours, fitted = timed(lambda: CoxModel().fit(X, y))
    peer, table = CoxPHFitter(penalizer=0.01 / X.var(axis=0, ddof=1)), lifelines_table(X, y)
    theirs, _ = timed(lambda: peer.fit(table, "time", "event"), 1)
    apart = np.abs(fitted.coef_ - peer.params_).max()
    return "Cox", "lifelines' defaults", ours, theirs, f"coefficients differ by {apart:.0e}"


def _fine_gray(X, y):
    ours, _ = timed(lambda: FineGrayModel().fit(X, y))
    theirs, _ = timed(lambda: fit_lifelines(X, y, 0.01), 1)
    return "Fine–Gray", "lifelines' plain Cox", ours, theirs, "lifelines has no Fine–Gray"


def variants(sample):
    for X, y in [(sample.best(10)[:500], sample.y[:500]), (sample.best(100), sample.y)]:
        for compare in (_kernel_mcr, _mcr_for_auc, _cox, _stratified, _fine_gray):
            work, peer, ours, theirs, accuracy = compare(X, y)
            size = f"{X.shape[1]} features" if "people" in work else "{:,} × {}".format(*X.shape)
            yield Row(f"{work}, {size}", peer, ours, theirs, None, accuracy)


BENCHMARKS = [mcr, svm, variants]
