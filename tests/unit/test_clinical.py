import numpy as np
import pandas as pd
import pytest
from lifelines import AalenJohansenFitter
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, precision_score, recall_score, roc_curve

from cohorts import arrays, follow_up, table, write_study
from stages import Split
from strokerisk import CoxModel, RecommendedModel, auc, make_outcome, plan
from strokerisk.clinical import measures
from strokerisk.cohort.clean import clean
from strokerisk.cohort.extras import tested_rows as rows_tested
from strokerisk.cohort.simulate import simulate
from strokerisk.metrics.calibration import agreement, calibrate
from strokerisk.steps.chain import out_of_fold_scores
from strokerisk.study import load_study


def test_calibration_and_its_measures_are_scikit_learns():
    X, y = arrays()
    case, weight = y["case"], y["weight"]
    peer = LogisticRegression(C=np.inf, tol=1e-10).fit(X[:, :1], case, weight)
    risk = calibrate(y, 100 * X[:, 0] + 7).risk(100 * X[:, 0] + 7)
    assert risk == pytest.approx(peer.predict_proba(X[:, :1])[:, 1], abs=1e-4)
    expected = {
        "brier": brier_score_loss(case, risk, sample_weight=weight),
        "calibration_slope": 1,
        "observed_expected": 1,
    }
    assert agreement(y, risk) == pytest.approx(expected, abs=1e-4)
    found = measures.at_threshold(y, risk, 0.2)
    assert found["sensitivity"] == pytest.approx(
        recall_score(case, risk >= 0.2, sample_weight=weight)
    )
    assert found["npv"] == pytest.approx(precision_score(~case, risk < 0.2, sample_weight=weight))
    false, true, _ = roc_curve(case, risk, sample_weight=weight)
    assert measures.roc_curve(risk)(y) == pytest.approx(
        np.interp(measures.FALSE_POSITIVE_RATES, false, true)
    )


def test_net_benefit_by_hand():
    y = make_outcome([1, 1, 9, 9, 9], [1, 1, 0, 0, 0], 5)
    benefit = measures.net_benefit(np.array([0.6, 0.1, 0.5, 0.2, 0.1]), np.array([0, 0.2, 0.55]))(y)
    assert benefit == pytest.approx([2 / 5, (1 - 2 * 0.25) / 5, 1 / 5])


def test_a_bootstrap_resamples_people_and_not_their_repeated_rows():
    X, y = arrays()
    twice = np.tile(np.arange(len(y)), 2)
    once = measures.bootstrap(lambda y: [auc(y, X[:, 0])], y, np.arange(len(y)), 0)
    assert measures.bootstrap(lambda y: [auc(y, X[twice, 0])], y[twice], twice, 0) == pytest.approx(
        once
    )


def test_risks_agree_with_the_simulators_and_with_aalen_johansen():
    raw = simulate().table
    X = raw[["age", "systolic", "glucose", "creatinine", "walk_time"]].to_numpy()
    y = make_outcome(raw["days"], raw["stroke"], 1826, raw["death"])
    risk = RecommendedModel().fit(X[:3000], y[:3000]).predict(X[3000:])
    new = raw[3000:].assign(
        risk=risk, jittered=raw["days"] - np.random.default_rng(0).random(len(raw)) / 2
    )
    for _, group in new.groupby(pd.qcut(risk, 4), observed=True):
        truth = group["true_risk"].mean()
        error = np.sqrt(truth / 750)  # with a quarter of the training rows
        assert abs(group["risk"].mean() - truth) < 2 * error
    top = new.nlargest(500, "risk")
    incidence = AalenJohansenFitter().fit(top["jittered"], top["stroke"] + 2 * top["death"], 1)
    assert top["risk"].mean() == pytest.approx(incidence.predict(1826), abs=0.035)


@pytest.mark.parametrize("model", ["mcr", "cox"])
def test_a_methods_risks_allow_for_competing_deaths(model, tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=8000)
    stroke, death = np.exp(0.7 * x) / 60, np.exp(0.7 * x) / 30
    ends = rng.exponential([1 / stroke, 1 / death, np.full(8000, 100)])
    raw = pd.DataFrame(
        {
            "id": range(8000),
            "x": x,
            "days": ends.min(axis=0),
            "cause": (ends.argmin(axis=0) + 1) % 3,
        }
    )
    split = Split(write_study(tmp_path, raw, data={"exclude": [], "missing_codes": {}}))
    held_out = out_of_fold_scores(
        plan.chain(split.study, "median", "all", model), 0, split.training
    )
    scores = split[f"median+all+{model}"].standardised(split.scores(f"median+all+{model}"))
    risk = calibrate(split.training.y, held_out).risk(scores)
    truth = ((1 - np.exp(-30 * (stroke + death))) / 3)[split.test.ids.astype(int)]
    assert risk.mean() == pytest.approx(truth.mean(), abs=0.02)
    assert agreement(split.test.y, risk)["calibration_slope"] == pytest.approx(1, abs=0.25)
    assert np.mean(1 - np.exp(-30 * stroke)) > truth.mean() + 0.1  # what ignoring deaths would give


def test_recommended_learns_what_a_linear_model_cannot():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 4))
    log_hazard = 0.5 * X[:, 0] ** 2 + (X[:, 1] > 0) * (X[:, 2] > 0) * 1.5 - 1
    time, cause = follow_up(rng, log_hazard)
    y = make_outcome(time, cause == 1, 30, cause == 2)
    ours, linear = (
        model.fit(X[:2000], y[:2000]).score(X[2000:], y[2000:])
        for model in (RecommendedModel(), CoxModel())
    )
    assert ours > auc(y[2000:], log_hazard[2000:]) - 0.02 > linear + 0.05


def test_on_800_weak_features_the_out_of_fold_auc_is_the_test_auc():
    gaps = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        X = rng.integers(3, size=(5000, 800)) - 1.0
        time, cause = follow_up(rng, X @ rng.normal(0, 0.045, 800) + 0.5)
        y = make_outcome(time, cause == 1, 30, cause == 2)
        model = RecommendedModel().fit(X[:1200], y[:1200])
        gaps.append(auc(y[:1200], model.out_of_fold_) - model.score(X[1200:], y[1200:]))
    assert abs(np.mean(gaps)) < 0.02


def test_a_column_can_decide_the_splits_and_is_then_no_feature(tmp_path):
    raw = table().assign(seen=pd.date_range("2004-06-01", periods=320))
    evaluation = {
        "scheme": "column",
        "column": "seen",
        "test": [{"above": "2004-12-31"}, {"below": "2004-09-01"}],
    }
    study = load_study(write_study(tmp_path, raw, evaluation=evaluation))
    cleaned = clean(**plan.cleaning(study))
    rows = rows_tested(cleaned, study["evaluation"], 5)
    assert list(rows["0"]) == list(raw["seen"][20:].dt.year == 2005)
    assert (study["evaluation"]["splits"], rows["1"].sum()) == (2, 72)
    assert "seen" not in cleaned.cohort.sources
