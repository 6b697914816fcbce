import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sksurv.linear_model import CoxnetSurvivalAnalysis
from sksurv.util import Surv

import plain
from cohorts import arrays
from strokerisk import (
    ConservativeMeanSelector,
    ForwardSelector,
    L1CoxSelector,
    L1LogisticSelector,
    MarginCensoredRegression,
    OutcomeFolds,
    RankingSVM,
    conservative_mean,
)
from strokerisk.errors import InputError
from strokerisk.select.l1 import l1_path
from strokerisk.solvers.losses import CoxLoss, LogisticLoss
from strokerisk.tuning import Curves


@pytest.mark.parametrize("seed", range(4))
def test_conservative_mean_is_algorithm_1(seed):
    X, y = arrays(seed, people=250, features=9)
    X[:, 3], X[:, 4], X[:, 6] = X[:, 3].round(), 1, np.arange(250) == 7
    folds = 3 * OutcomeFolds(10, seed).assign(y) - 5
    assert conservative_mean(X, y, folds) == pytest.approx(
        plain.conservative_mean(X, y, folds), abs=1e-12
    )


def test_conservative_mean_refuses_a_fold_without_a_case():
    X, y = arrays()
    with pytest.raises(InputError, match="each with a case"):
        conservative_mean(X, y, y["case"])


@pytest.mark.parametrize("caution", [0, 1])
def test_the_selector_is_algorithm_2(caution):
    X, y = arrays()
    folds = OutcomeFolds(5).assign(y)
    vectors = [
        plain.conservative_mean(X[rest], y[rest], OutcomeFolds(5).assign(y[rest]), caution)
        for rest in (folds != k for k in range(5))
    ]
    selector = ConservativeMeanSelector(3, n_folds=5, caution=caution).fit(X, y)
    assert selector.scores_ == pytest.approx(np.mean(vectors, axis=0))
    assert list(selector.ranking_) == list(np.argsort(-np.mean(vectors, axis=0)))
    assert np.array_equal(selector.candidates_.by_fold, np.argsort(np.negative(vectors)))
    assert np.array_equal(selector.transform(X), X[:, np.sort(selector.ranking_[:3])])


def test_a_constant_column_ranks_last():
    X, y = arrays(signal=0)
    X[:, 0] = 3
    assert ConservativeMeanSelector().fit(X, y).ranking_[-1] == 0


def test_the_size_rule():
    train = np.array([[[0.70, 0.70], [0.74, 0.74], [0.85, 0.85]]])
    cv = np.array([[[0.70, 0.70], [0.72, 0.60], [0.75, 0.76]]])
    curves = Curves([1, 2, 3], train, cv, np.zeros((1, 3, 2), bool), True)
    assert curves.preferences(penalise_overfit=True)[:3] == [(0, 0), (0, 1), (1, 0)]
    assert curves.preferences()[0] == (2, 1)
    curves.degenerate[0, 2, 1] = True
    assert curves.preferences()[0] == (2, 0)


def test_the_logistic_path_is_scikit_learns():
    X, y = arrays(features=20)
    X = X * np.linspace(0.5, 2, 20) + 1
    path = l1_path(X, y, LogisticLoss(y), 6, 200)
    for penalty, ours in zip(path.penalties, path.solutions, strict=True):
        C = 1 / (penalty * y["weight"].sum())
        peer = LogisticRegression(
            C=C, l1_ratio=1, solver="saga", tol=1e-9, max_iter=100_000, random_state=0
        )
        peer.fit(X, y["case"], sample_weight=y["weight"])
        assert ours.coef == pytest.approx(peer.coef_[0], abs=1e-4)
        assert ours.intercept == pytest.approx(peer.intercept_[0], abs=1e-4)


def test_the_cox_path_is_scikit_survivals():
    X, y = arrays(features=20)
    path = l1_path(X, y, CoxLoss(y), 10, 200)
    peer = CoxnetSurvivalAnalysis(l1_ratio=1, alphas=path.penalties, tol=1e-14, max_iter=10**6)
    peer.fit(X, Surv.from_arrays(y["case"], y["followup"]))
    for penalty, ours, theirs in zip(path.penalties, path.solutions, peer.coef_.T, strict=False):
        assert ours.coef == pytest.approx(theirs, abs=1e-4)
        assert ours.objective == pytest.approx(plain.cox_objective(X, y, ours.coef, penalty))
    assert peer.coef_.shape[1] >= 5


@pytest.mark.parametrize("selector", [L1LogisticSelector, L1CoxSelector])
def test_l1_selection_finds_the_signal_and_is_never_empty(selector):
    fitted = selector(n_folds=4).fit(*arrays(people=800, features=30))
    assert list(fitted.ranking_[:2]) == [0, 1]
    assert {0, 1} <= set(fitted.selected_)
    assert len(fitted.selected_) < 30
    on_noise = selector(n_folds=4).fit(*arrays(signal=0))
    assert all(map(len, [on_noise.selected_, *on_noise.candidates_.by_fold]))


@pytest.mark.parametrize("seed", range(3))
def test_forward_search_chooses_as_the_plain_search_does(seed):
    X, y = arrays(seed, people=900, features=7)
    selector = ForwardSelector(n_folds=4).fit(X, y)
    assert sorted(selector.ranking_) == list(range(7))
    for size, choice in enumerate(selector.ranking_):
        chosen = list(selector.ranking_[:size])
        merit = {
            j: cross_val_score(RankingSVM(0.1), X[:, [*chosen, j]], y, cv=OutcomeFolds(4)).mean()
            for j in selector.ranking_[size:]
        }
        # One pair in one fold is worth 5e-5.
        assert merit[choice] >= max(merit.values()) - 3e-4
        assert selector.curve_[size] == pytest.approx(merit[choice], abs=3e-4)
    assert len(selector.selected_) == np.argmax(selector.curve_) + 1


def test_forward_search_takes_the_first_features_of_the_l1_path():
    X, y = arrays(features=30)
    searched = ForwardSelector(prefilter=5, n_folds=3).fit(X, y).ranking_
    assert set(searched) == set(L1LogisticSelector(prefilter=5, n_folds=3).fit(X, y).ranking_[:5])


def test_estimators_work_in_a_grid_search_on_a_data_frame():
    X, y = arrays()
    frame = pd.DataFrame(X * 10 + 5).add_prefix("x")
    pipeline = make_pipeline(
        StandardScaler(), ConservativeMeanSelector(), MarginCensoredRegression()
    )
    grid = {"conservativemeanselector__n_features": [1, 2]}
    search = GridSearchCV(pipeline, grid, cv=OutcomeFolds(3)).fit(frame, y)
    assert search.best_score_ > 0.65
    assert "x0" in search.best_estimator_[:-1].get_feature_names_out()


@pytest.mark.parametrize(
    ("selector", "named"),
    [
        (L1LogisticSelector(path_length=0), "path_length"),
        (ForwardSelector(start=(-1,)), "start"),
        (ConservativeMeanSelector(caution=np.nan), "caution"),
    ],
)
def test_a_setting_that_means_nothing_is_refused_by_name(selector, named):
    with pytest.raises(InputError, match=named):
        selector.fit(*arrays())
