import numpy as np
import pytest
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import LogisticRegression

import plain
from strokerisk import (
    BestImputer,
    HotDeckImputer,
    MeanImputer,
    MedianImputer,
    RegressionImputer,
    RegularisedEMImputer,
    SVDImputer,
    SVTImputer,
)
from strokerisk.impute import IMPUTERS
from strokerisk.impute.quality import measure_quality
from strokerisk.impute.regression import LogisticImputer
from strokerisk.registry import resolve
from strokerisk.solvers import regem
from strokerisk.storage import load, save

EVERY = [resolve(entry.target) for entry in IMPUTERS.values()]


def gappy(seed=0, people=300, features=9):
    """Two hidden factors, with gaps both scattered and in a block. Returns it with the truth."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=(people, 2)) @ rng.normal(size=(2, features))
    truth = (truth + 0.3 * rng.normal(size=truth.shape)) * rng.uniform(1, 50, features) + 100
    gaps = rng.random(truth.shape) < 0.15
    gaps[::5, :3] = True
    return np.where(gaps, np.nan, truth), truth


@pytest.mark.parametrize(
    ("imputer", "strategy"), [(MeanImputer, "mean"), (MedianImputer, "median")]
)
def test_column_imputers_are_scikit_learns(imputer, strategy):
    X, _ = gappy()
    expected = SimpleImputer(strategy=strategy).fit(X[:200]).transform(X[200:])
    assert imputer().fit(X[:200]).transform(X[200:]) == pytest.approx(expected)


def test_rounding_takes_the_nearest_level_and_the_lower_on_a_tie():
    X = np.array([[0, 1, 0.1], [0, 1, 0.1], [1, 2, 0.7], [1, 10, 0.7], [np.nan] * 3])
    assert list(MeanImputer().fit_transform(X)[-1]) == [0, 2, 0.1]
    assert MeanImputer(rounding=False).fit_transform(X)[-1] == pytest.approx([0.5, 3.5, 0.4])
    eleven = np.append(np.arange(11.0) ** 2, np.nan)[:, None]
    assert MeanImputer().fit_transform(eleven)[-1] == 35
    assert MeanImputer().fit_transform(eleven[1:])[-1] == 36


@pytest.mark.parametrize(("people", "features"), [(300, 9), (40, 41), (30, 120)])
def test_regression_is_one_ridge_per_feature(people, features):
    X, _ = gappy(0, people, features)
    expected = plain.regression_fill(X, features / people, range(features))
    error = RegressionImputer().fit_transform(X) - expected
    assert np.abs(error / np.nanstd(X, axis=0)).max() < 2e-3


def test_an_em_iteration_is_schneiders(monkeypatch):
    X, _ = gappy()
    X[0] = np.nan
    Z, missing = plain.standardised(X), np.isnan(X)
    monkeypatch.setattr(regem, "choose_ridge", lambda *_: 0.07)
    _, filled, scatter = regem.iterate(Z, missing, np.eye(9))
    expected = plain.regem_iteration(Z, missing, np.eye(9), 0.07)
    assert filled == pytest.approx(expected[0])
    assert scatter == pytest.approx(expected[1])


def test_the_em_ridge_minimises_generalised_cross_validation():
    Z = gappy(people=40)[1]
    Z = (Z - Z.mean(axis=0)) / Z.std(axis=0) / np.sqrt(40)

    def gcv(ridge):
        total = 0
        for j in range(9):
            others = np.delete(Z, j, axis=1)
            hat = others @ np.linalg.solve(others.T @ others + ridge * np.eye(8), others.T)
            total += np.sum((Z[:, j] - hat @ Z[:, j]) ** 2) / (39 - np.trace(hat)) ** 2
        return total

    ridge = regem.choose_ridge(*np.linalg.eigh(Z.T @ Z), np.zeros(Z.shape, bool))
    assert gcv(ridge) < min(gcv(ridge * 1.05), gcv(ridge / 1.05))


def test_em_beats_the_mean_on_its_columns_and_leaves_the_median_elsewhere():
    X, truth = gappy()
    filled = RegularisedEMImputer(columns=np.arange(8)).fit_transform(X)
    errors = [np.std((each - truth)[:, :8]) for each in (filled, MeanImputer().fit_transform(X))]
    assert errors[0] < errors[1] / 2
    assert set(filled[np.isnan(X[:, 8]), 8]) == {np.nanmedian(X[:, 8])}


@pytest.mark.parametrize("imputer", EVERY)
def test_reconstruction_is_hiding_one_feature_at_a_time(imputer):
    X, _ = gappy()
    fitted, new = imputer().fit(X[:250]), X[250:]
    for j in range(9):
        hidden, seen = new.copy(), ~np.isnan(new[:, j])
        hidden[:, j] = np.nan
        assert fitted.reconstruct(new)[seen, j] == pytest.approx(fitted.transform(hidden)[seen, j])


@pytest.mark.parametrize("imputer", EVERY)
def test_a_saved_imputer_fills_each_new_row_on_its_own(imputer, tmp_path):
    X, _ = gappy()
    X[:250, 3], X[:250, 4] = np.nan, 7
    save(tmp_path / "state.npz", fitted := imputer().fit(X[:250]))
    filled = load(tmp_path / "state.npz").transform(X[250:])
    assert np.isfinite(filled).all()
    assert np.array_equal(filled[~np.isnan(X[250:])], X[250:][~np.isnan(X[250:])])
    assert filled[-5:] == pytest.approx(fitted.transform(X[-5:]))


def test_quality_by_hand():
    X = np.array([[0.0], [2], [4], [10], [np.nan]])
    quality = measure_quality(MeanImputer(rounding=False), X, np.array([0, 0, 1, 1, 1]))
    # Fold 0 is filled with 7, and fold 1 with 1, on a scale of 10.
    expected = [[np.sqrt(0.37), 0.6, 0.6, 0], [np.sqrt(0.45), 0.6, -0.6, 0]]
    assert pytest.approx(np.array(expected)) == quality.errors[1, 1, :, :, 0].T
    assert quality.by_fold("bias", rounded=False, train=True) == pytest.approx(0)


def test_the_hot_deck_is_scikit_learns_nearest_neighbour():
    X, _ = gappy()
    mean, scale = np.nanmean(X[:250], axis=0), np.nanstd(X[:250], axis=0)
    peer = KNNImputer(n_neighbors=1).fit((X[:250] - mean) / scale)
    expected = peer.transform((X[250:] - mean) / scale) * scale + mean
    assert HotDeckImputer().fit(X[:250]).transform(X[250:]) == pytest.approx(expected)


@pytest.mark.parametrize("imputer", [SVDImputer, SVTImputer])
@pytest.mark.parametrize(("noise", "error"), [(0, 0.01), (0.3, 0.1)])
def test_a_planted_low_rank_matrix_is_recovered_in_old_rows_and_new(imputer, noise, error):
    rng = np.random.default_rng(0)
    truth = rng.normal(size=(500, 4)) @ rng.normal(size=(4, 50)) + 10
    gaps = rng.random(truth.shape) < 0.25
    X = np.where(gaps, np.nan, truth + noise * rng.normal(size=truth.shape))
    filled = imputer().fit(X[:400]).transform(X)
    for rows in (slice(400), slice(400, None)):
        assert np.sqrt(np.mean((filled - truth)[rows][gaps[rows]] ** 2)) < error * truth.std()


@pytest.mark.parametrize(("people", "features"), [(300, 9), (60, 150)])
def test_logistic_imputation_is_scikit_learns(people, features):
    X, truth = gappy(0, people, features)
    X[:, 0] = np.where(np.isnan(X[:, 0]), np.nan, 1 + (truth[:, 0] > 110))
    seen, others = ~np.isnan(X[:, 0]), plain.standardised(X)[:, 1:]
    peer = LogisticRegression(C=4 / (features / people * seen.sum()), tol=1e-8)
    peer.fit(others[seen], X[seen, 0])
    filled = LogisticImputer(rounding=False).fit_transform(X)
    assert filled[~seen, 0] == pytest.approx(1 + peer.predict_proba(others[~seen])[:, 1], abs=3e-3)


def test_best_gives_each_feature_the_imputer_that_suits_it():
    rng = np.random.default_rng(0)
    x = rng.normal(size=1500)
    assert BestImputer().fit(np.column_stack([x, np.cos(3 * x)])).choice_[1] == "hotdeck"
    wide = rng.normal(size=(1500, 20))
    wide[:, 0] = wide[:, 1:6].sum(axis=1) > 2
    assert BestImputer().fit(wide).choice_[0] == "logistic"
