import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

import plain
from cohorts import arrays, write_study
from stages import Split
from strokerisk import CoxModel, MarginCensoredRegression, RankingSVM, make_outcome
from strokerisk.errors import InputError
from strokerisk.models.mcr import case_ratio


def awkward(kind):
    X, y = arrays(1, people=150, features=60 if kind == "wide" else 5)
    if kind == "yes/no":
        X = (X > 0.5) * 1.0
    if kind == "unscaled":
        X = X * [100, 1, 0.01, 20, 1] + 300
    if kind == "duplicated and constant":
        X[:, 3], X[:, 4] = X[:, 0], 2
    if kind == "separable":
        X[:, 0] += 10 * y["case"]
    return X, y


KINDS = ["plain", "wide", "yes/no", "unscaled", "duplicated and constant", "separable"]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("alpha", [0.01, 1])
def test_the_svm_reaches_cvxpys_optimum(kind, alpha):
    X, y = awkward(kind)
    optimum = plain.ranking_optimum(X, y, alpha)
    ours = RankingSVM(alpha).fit(X, y)
    assert plain.svm_objective(X, y, ours.coef_, alpha) == pytest.approx(optimum, rel=1e-5)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("cost", "gamma", "l1", "margin"), [(0.5, 1, 1e-4, 1), (1, 0.01, 0, 1), (1, 0.001, 0.01, 0.5)]
)
def test_mcr_reaches_cvxpys_optimum(kind, cost, gamma, l1, margin):
    X, y = awkward(kind)
    setting = {"C": cost * case_ratio(y), "gamma": gamma, "l1": l1, "margin": margin}
    ours, defined = (
        MarginCensoredRegression(**setting, solver=solver).fit(X, y)
        for solver in ("newton", "cvxpy")
    )
    reached = [plain.mcr_objective(X, y, m.coef_, m.intercept_, **setting) for m in (ours, defined)]
    assert reached[0] == pytest.approx(reached[1], rel=1e-6)
    assert [ours.solution_.objective, defined.solution_.objective] == pytest.approx(reached)


def test_mcr_takes_a_time_of_zero_as_half_the_shortest():
    X, y = arrays()
    first = np.flatnonzero(y["case"])[0]
    fits = []
    for time in (0, 0.5):
        y["time"][first] = time
        fits.append(MarginCensoredRegression().fit(X, y).coef_)
    assert np.array_equal(*fits)


@pytest.mark.parametrize("model", [RankingSVM(), MarginCensoredRegression(C=0.2)])
def test_a_weight_of_two_is_a_duplicated_row(model):
    X, y = arrays()
    rows = np.r_[np.arange(len(y)), np.arange(100)]
    duplicated = model.fit(X[rows], y[rows]).coef_
    y["weight"][:100] *= 2
    assert model.fit(X, y).coef_ == pytest.approx(duplicated, abs=1e-3)


@pytest.mark.parametrize("solver", ["newton", "cvxpy"])
def test_a_collapsed_mcr_is_a_constant_and_says_so(solver):
    X, y = arrays(signal=0.1)
    with pytest.warns(UserWarning, match="collapsed"):
        model = MarginCensoredRegression(C=20, solver=solver).fit(X, y)
    assert np.ptp(model.decision_function(X)) == 0


def test_tuning_passes_over_collapsed_settings_and_says_when_all_are(tmp_path):
    some = Split(write_study(tmp_path, tuning={"mcr_gamma": [0.1, 1e7]}))
    assert some["median+cm+mcr"].setting["gamma"] == 0.1
    assert some["median+cm+mcr"].warnings == []
    every = Split(write_study(tmp_path, tuning={"mcr_gamma": [1e7]}))
    assert np.ptp(every.scores("median+cm+mcr")) == 0
    assert "every setting collapsed" in every["median+cm+mcr"].warnings[0]


@pytest.mark.parametrize("name", ["svm", "mcr"])
def test_a_solver_that_stops_short_says_so(name, monkeypatch, tmp_path):
    monkeypatch.setattr(f"strokerisk.solvers.{name}.MAX_STEPS", 2)
    with pytest.warns(ConvergenceWarning):
        {"svm": RankingSVM, "mcr": MarginCensoredRegression}[name]().fit(*arrays())
    assert "stopped short" in Split(write_study(tmp_path))[f"median+all+{name}"].warnings[0]


@pytest.mark.parametrize("ridge", [0, 0.05])
def test_cox_is_scikit_survivals_in_the_fit_and_in_tuning(ridge):
    X, y = arrays()
    X = X * np.linspace(0.5, 3, 8)
    survival = Surv.from_arrays(y["case"], y["followup"])
    efron, breslow = (
        CoxPHSurvivalAnalysis(ridge * len(y), ties=ties).fit(X, survival).coef_
        for ties in ("efron", "breslow")
    )
    assert CoxModel(ridge).fit(X, y).coef_ == pytest.approx(efron, abs=1e-4)
    assert CoxModel().fit_grid(X, y, [{"ridge": ridge}])[0].coef == pytest.approx(breslow, abs=1e-5)


def test_hand_picked_cox_is_unpenalised_unless_that_diverges(tmp_path):
    split = Split(write_study(tmp_path))
    assert split["median+manual+cox"].setting == {"ridge": 0}

    separated = Split(write_study(tmp_path))
    X, y = separated["median"][1].X, separated.training.y
    X[:, 0] = ~y["case"] & (np.arange(len(y)) % 4 == 0)  # a group in which no one has the event
    fit = separated["median+manual+cox"]
    assert fit.setting["ridge"] > 0
    assert "did not converge" in fit.warnings[0]


def test_models_refuse_what_they_cannot_fit():
    X, y = arrays()
    with pytest.raises(InputError, match="make_outcome"):
        MarginCensoredRegression().fit(X, y["case"])
    with pytest.raises(InputError, match="alpha must be above 0"):
        RankingSVM(0).fit(X, y)
    with pytest.raises(InputError, match="0 cases"):
        RankingSVM().fit(X, make_outcome(y["time"], np.zeros(len(y)), 30))
