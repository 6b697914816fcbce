"""Each of the paper's proposals, on a simulation built for it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

import plain
from cohorts import arrays, follow_up, write_study
from stages import Split
from strokerisk import (
    ForwardSelector,
    MarginCensoredRegression,
    OutcomeFolds,
    RankingMCR,
    RankingSVM,
    auc,
    concordance,
    make_outcome,
)


def split_of(folder, rng, X, log_hazard, **settings):
    time, cause = follow_up(rng, log_hazard)
    raw = pd.DataFrame(X.round(3)).add_prefix("x").assign(id=range(len(X)), days=time, cause=cause)
    return Split(write_study(folder, raw, data={"exclude": [], "missing_codes": {}}, **settings))


def test_kernel_mcr_learns_a_u_shaped_risk(tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 3))
    split = split_of(tmp_path, rng, X, np.minimum(X[:, 0] ** 2, 5) - 1.5)
    assert split.auc("median+all+mcr") < 0.58
    assert (
        split.auc("median+all+mcr_kernel")
        > auc(split.test.y, split.test.X[:, 0] ** 2) - 0.03
        > 0.72
    )


def test_mcr_for_auc_reaches_cvxpys_optimum():
    X, y = arrays(people=150, features=4)
    ours = RankingMCR(alpha=0.1, regression=0.3).fit(X, y)
    r = np.abs(ours.predict(X) - plain.hazard_values(y))[y["case"]]
    huber = np.average(np.where(r <= 1, r**2, 2 * r - 1), weights=y["weight"][y["case"]])
    reached = plain.svm_objective(X, y, ours.coef_, 0.1) + 0.3 * huber
    assert reached == pytest.approx(plain.ranking_optimum(X, y, 0.1, 0.3), rel=1e-5)


def test_mcr_for_auc_ranks_where_mcr_collapses_and_uses_times_that_the_svm_cannot():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 2))
    case = rng.random(3000) < 1 / (1 + np.exp(0.5 - 0.6 * X[:, 0]))
    # The first feature says who has the event, and the second how soon.
    y = make_outcome(np.where(case, np.minimum(np.exp(-2 - X[:, 1] / 2), 1), 2), case, 1)
    model, svm = RankingMCR(regression=1).fit(X, y), RankingSVM().fit(X, y)
    assert model.coef_[1] > 0.2 > 0.05 > abs(svm.coef_[1])
    assert (
        concordance(y[case], model.predict(X[case]))
        > concordance(y[case], svm.predict(X[case])) + 0.2
    )
    assert MarginCensoredRegression(C=20).solve(X[:, :1], y).degenerate
    assert RankingMCR().fit(X[:, :1], y).score(X[:, :1], y) > 0.6


def test_l1_pruning_gets_past_a_block_of_near_duplicates(tmp_path):
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(4000, 4))
    X = np.column_stack([causes[:, :1] + 0.02 * rng.normal(size=(4000, 30)), causes[:, 1:]])
    split = split_of(tmp_path, rng, X, causes @ [0.8, 0.55, 0.55, 0.55], tuning={"sizes": [3, 8]})
    assert split.auc("median+l1_cm+svm") > split.auc("median+cm+svm") + 0.05


def test_forward_search_on_the_conservative_mean_prefers_a_steady_feature():
    rng = np.random.default_rng(0)
    y, folds = np.arange(2000) % 5 == 0, np.arange(2000) // 500
    X = rng.normal(size=(2000, 2)) + y[:, None] * np.column_stack(
        [np.full(2000, 0.8), np.where(folds < 2, 0.1, 4)]
    )
    assert ForwardSelector().fit(X, y, folds).ranking_[0] == 1
    assert ForwardSelector(caution=1).fit(X, y, folds).ranking_[0] == 0


def test_forward_search_keeps_its_start_and_stops_when_patience_runs_out():
    X, y = arrays(people=800, features=30)
    selector = ForwardSelector(start=(28, 29), patience=3, n_folds=4).fit(X, y)
    assert set(selector.ranking_[:2]) == {28, 29}
    assert selector.ranking_[2] == 0
    assert len(selector.ranking_) == len(selector.selected_) + 3
    exact = cross_val_score(RankingSVM(), X[:, selector.selected_], y, cv=OutcomeFolds(4)).mean()
    assert selector.curve_.max() == pytest.approx(exact, abs=5e-4)
