import numpy as np
import pandas as pd
import pytest
from lifelines import CoxPHFitter
from lifelines.statistics import proportional_hazard_test
from scipy.optimize import minimize

from cohorts import arrays, table, write_study
from stages import Split, cleaned
from strokerisk import CoxModel, FineGrayModel, StratifiedCoxModel, auc, make_outcome
from strokerisk.metrics.proportionality import proportional_hazards_p
from strokerisk.report.hazard_ratios import hazard_ratio_table


def test_fine_gray_maximises_its_likelihood_written_out():
    X, y = arrays(people=250, features=3)
    time, dropout = y["followup"], y["weight"] == 0

    def uncensored(t):
        """Kaplan–Meier, just before t."""
        steps = [
            1 - (dropout & (time == s)).sum() / ((time > s) | (dropout & (time == s))).sum()
            for s in np.unique(time[dropout & (time < t)])
        ]
        return np.prod(steps)

    G = np.array([uncensored(t) for t in time])
    cases = np.flatnonzero(y["case"])
    at_risk = np.array([np.where(time >= time[i], 1, (y["status"] == 2) * G[i] / G) for i in cases])
    expected = minimize(
        lambda w: np.sum(np.log(at_risk @ np.exp(X @ w)) - X[cases] @ w), np.zeros(3)
    ).x
    assert FineGrayModel(0).fit(X, y).coef_ == pytest.approx(expected, abs=1e-4)


def test_fine_gray_sees_that_dying_sooner_lowers_the_risk_and_cox_does_not():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3000, 1))
    stroke, death = rng.exponential(3, 3000), rng.exponential(np.exp(-1.5 * x[:, 0]))
    y = make_outcome(np.minimum(stroke, death), stroke < death, 2, death < stroke)
    assert abs(CoxModel(0).fit(x, y).coef_[0]) < 0.1
    assert FineGrayModel(0).fit(x, y).coef_[0] < -0.5


def test_stratified_cox_scores_lifelines_log_cumulative_hazard():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {"site": rng.integers(3, size=600), "a": rng.normal(size=600), "b": rng.normal(size=600)}
    )
    time = rng.exponential(np.exp(-data["site"] - data["a"] / 2))
    y = make_outcome(time, rng.random(600) < 0.7, 0.5)
    ours = StratifiedCoxModel(0).fit(data.to_numpy(), y)
    peer = CoxPHFitter().fit(data.assign(t=y["followup"], e=y["case"]), "t", "e", strata=["site"])
    expected = np.log(peer.predict_cumulative_hazard(data, times=[0.5]).iloc[0].sort_index())
    assert ours.decision_function(data.to_numpy()) == pytest.approx(expected, abs=1e-3)
    assert ours.score(data.to_numpy(), y) > auc(y, data["a"]) + 0.1
    assert np.isfinite(ours.decision_function([[7, 0, 0]])).all()


def test_a_column_that_the_strata_or_the_others_determine_changes_no_unpenalised_score():
    X, y = arrays(people=2000, features=4)
    site = np.arange(len(y)) % 3
    plain = np.column_stack([site, X])
    padded = np.column_stack([plain, 0.1 * (site == 1), X[:, 0] - X[:, 1]])
    fitted = StratifiedCoxModel(0).fit(padded, y)
    assert list(fitted.coef_[-2:]) == [0, 0]
    expected = StratifiedCoxModel(0).fit(plain, y).decision_function(plain)
    assert fitted.decision_function(padded) == pytest.approx(expected, abs=1e-5)


def test_one_wild_value_does_not_collapse_a_cox_fit():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 4))
    y = make_outcome(rng.exponential(8, 120) * np.exp(-X[:, 0]), rng.random(120) < 0.7, 5)
    X[np.argmin(np.where(y["case"], y["time"], 99)), 0] = 9999
    assert auc(y, CoxModel().solve(X, y).scores(X)) > 0.65


def test_published_coefficients_are_in_each_columns_own_units(tmp_path):
    split = Split(write_study(tmp_path, cox={"coefficients": {"AGE": 0.08, "site=west": -0.5}}))
    filled = pd.DataFrame(
        split["median"][0].imputer.transform(split.test.X), columns=split.test.names
    )
    offset = split.scores("median+published+cox") - (
        0.08 * filled["age"] - 0.5 * filled["site=west"]
    )
    assert np.ptp(offset) < 1e-9


def ratios(path, features, strata=None):
    settings = {"horizon": 30, "censoring": "weighted", "title": "", "strata": strata}
    return hazard_ratio_table(cleaned(path), settings | {"manual_features": features})


def test_hazard_ratios_are_lifelines_on_the_raw_columns(tmp_path):
    raw = table().query("not earlier").dropna()
    figures, sheet = ratios(write_study(tmp_path, raw, data={"exclude": []}), ["age", "site"])
    common = raw["site"].mode()[0]
    columns = pd.get_dummies(raw[["age", "site"]]).drop(columns=f"site_{common}")
    columns = columns.assign(
        t=raw["days"].clip(upper=30), e=(raw["cause"] == 1) & (raw["days"] <= 30)
    )
    peer = (
        CoxPHFitter()
        .fit(columns, "t", "e")
        .summary[["exp(coef)", "exp(coef) lower 95%", "exp(coef) upper 95%"]]
    )
    assert figures[["hazard_ratio", "lower", "upper"]].to_numpy() == pytest.approx(
        peer.to_numpy(), rel=1e-4
    )
    assert f"The reference level is site: {common}." in sheet.notes


@pytest.mark.parametrize("levels", [1, 3])
def test_the_check_of_proportional_hazards_is_lifelines(levels):
    X, y = arrays(features=4)
    strata = np.arange(len(y)) % levels
    data = pd.DataFrame(X).assign(t=y["followup"], e=y["case"], site=strata)
    peer = CoxPHFitter().fit(data, "t", "e", strata=["site"])
    # lifelines' own "rank" counts events in the order of its rows, which strata break up.
    expected = proportional_hazard_test(peer, data, lambda t, e, w: t.where(e).rank()).p_value
    fit = peer.params_.to_numpy(), peer.variance_matrix_.to_numpy()
    assert proportional_hazards_p(X, y, strata, *fit) == pytest.approx(expected)


def test_the_check_finds_hazards_that_cross_with_strata_or_without(tmp_path):
    rng = np.random.default_rng(0)
    raw = pd.DataFrame(rng.integers(2, size=(900, 3)), columns=["steady", "crossing", "site"])
    days = 25 * (rng.exponential(size=900) / np.exp(raw["steady"] / 2)) ** np.where(
        raw["crossing"], 0.6, 1.4
    )
    raw = raw.assign(id=range(900), days=days, cause=1)
    path = write_study(tmp_path, raw, data={"exclude": [], "missing_codes": {}})
    p = ratios(path, ["steady", "crossing"], "site")[0].groupby("feature")["proportional_hazards_p"]
    assert list(p.size()) == [2, 2]
    assert p.max()["crossing"] < 1e-10
    assert p.min()["steady"] > 0.01
    assert np.log(p.min()["crossing"]) / np.log(p.max()["crossing"]) < 1.1
