"""The simulated study's ``paper`` analysis: on one core, on two, and on the plain libraries."""

from functools import partial
from unittest.mock import patch

import numpy as np

import plain
from benchmarks.clock import timed
from benchmarks.imputers import regression, regularised_em
from benchmarks.models import survival_svm
from benchmarks.runs import command, run
from benchmarks.samples import Sample
from benchmarks.selectors import by_ranks, coxnet, liblinear, linear_svc
from benchmarks.shapes import SHAPES
from benchmarks.tables import duration, print_table
from stages import Split, simulated
from strokerisk import MarginCensoredRegression
from strokerisk.home import ROOT
from strokerisk.select.l1 import l1_path
from strokerisk.solvers import regem
from strokerisk.solvers.losses import CoxLoss, LogisticLoss
from strokerisk.steps.associations import PERMUTATIONS

STUDY = ROOT / "config" / "simulated.yaml"
SAMPLED_SIZES = [1, 5, 20, 60, 120, 200]
RANKINGS, SIZED_SVMS = 5, 5
"""Conservative mean under four imputers, and mean AUC; and the SVM on each."""


def whole(folder):
    small = SHAPES["small"].write_study(folder / "small")
    run(small, folder / "compile")
    fixed = run(small, folder / "fixed", cores=1).seconds
    one, two = (run(STUDY, folder / str(cores), cores).seconds for cores in (1, 2))
    idle = timed(lambda: command(folder / "2", "strokerisk", "run", STUDY))[0]
    parts = list(_plain_libraries(Sample(Split(simulated(folder)))))
    total = sum(seconds for *_, seconds in parts)
    print_table(
        ["fits", "how many", "plain library", "one core"],
        [[work, f"{count:,}", peer, duration(seconds)] for work, count, peer, seconds in parts],
    )
    print_table(
        ["run", "time", "ratio", "target"],
        [
            ["the plain libraries, extrapolated", duration(total), "", ""],
            ["one core", duration(one), f"{total / one:.0f}× those", "50×"],
            ["two cores", duration(two), f"{one / two:.2f}× one core", "1.8×"],
            [
                f"{SHAPES['small']}, one core",
                duration(fixed),
                f"{fixed / one:.0%} of one core",
                "33%",
            ],
            ["nothing to do", duration(idle), "", ""],
        ],
    )


def _plain_libraries(sample):
    """The larger groups of fits, each timed on the rows of one inner fit."""
    tuning, evaluation = (sample.split.study[key] for key in ("tuning", "evaluation"))
    splits, folds, rows = evaluation["splits"], evaluation["folds"], sample.folds > 0
    X, y, sizes = sample.X[rows], sample.y[rows], np.array(tuning["sizes"])

    def once(work):
        return timed(work, 1)[0]

    def at_sizes(fit, sizes):
        times = [once(partial(fit, sample.best(size)[rows], y)) for size in SAMPLED_SIZES]
        return np.interp(sizes, SAMPLED_SIZES, times)

    searched = np.arange(1, tuning["prefilter"] + 1)
    count = splits * folds * searched[::-1]
    yield "forward search", count.sum(), "`LinearSVC`", count @ at_sizes(linear_svc, searched)
    count = splits * folds * len(tuning["mcr_cost"]) * len(tuning["mcr_gamma"])
    each = at_sizes(MarginCensoredRegression(solver="cvxpy").fit, sizes)
    yield "MCR", count * len(sizes), "cvxpy", count * each.sum()
    count = SIZED_SVMS * splits * folds * len(tuning["svm_alpha"])
    yield (
        "SVM",
        count * len(sizes),
        "`FastSurvivalSVM`",
        count * at_sizes(survival_svm, sizes).sum(),
    )
    count = splits * (RANKINGS + PERMUTATIONS)
    each = once(lambda: by_ranks(sample.X, sample.y, sample.folds))
    yield "conservative mean", count, "`rankdata`", count * each

    logistic, cox = (
        l1_path(X, y, loss(y), tuning["path_length"], tuning["prefilter"]).penalties
        for loss in (LogisticLoss, CoxLoss)
    )
    each = once(lambda: ([liblinear(X, y, penalty) for penalty in logistic], coxnet(X, y, cox)))
    count = splits * (folds + 1)
    yield "L1 paths", 2 * count, "liblinear, Coxnet", count * each

    count = splits + folds
    yield "regression imputation", count, "`Ridge`", count * next(regression(sample)).theirs
    raw = sample.raw.take(sample.prefiltered, axis=1)
    with patch.object(regem, "iterate", wraps=regem.iterate) as iterate:
        regem.fit_normal(plain.standardised(raw), np.isnan(raw))
    count *= iterate.call_count
    yield "RegEM iterations", count, "`eigh`", count * next(regularised_em(sample)).theirs
