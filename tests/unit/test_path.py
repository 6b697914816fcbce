import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import plain
from cohorts import arrays
from strokerisk.solvers.design import Design
from strokerisk.solvers.losses import CoxLoss, FineGrayLoss, LogisticLoss
from strokerisk.solvers.path import PenalisedProblem, _violation


@pytest.mark.parametrize("loss", [LogisticLoss, CoxLoss, FineGrayLoss])
def test_a_fold_on_a_shared_design_is_the_fit_on_its_rows_and_features_alone(loss):
    X, y = arrays(features=12)
    rows = np.arange(len(y)) % 4 > 0
    X[~rows] = 5 * X[~rows] + 3
    shared = PenalisedProblem(Design.of(X).block(slice(1, 9)), loss(y[rows], rows))
    alone = PenalisedProblem(Design.of(X[rows, 1:9]), loss(y[rows]))
    for penalties in [(0.02, 0), (0.005, 0.01), (0, 0.1)]:
        expected = alone.solve(*penalties)
        assert np.count_nonzero(expected.coef)
        assert shared.solve(*penalties).coef == pytest.approx(expected.coef, abs=1e-5)


def test_a_ridge_on_more_features_than_a_hessian_is_kept_for_is_scikit_learns():
    X, y = arrays(people=200, features=700)
    problem = PenalisedProblem(Design.of(X), LogisticLoss(y))
    for ridge in (10, 0.1):
        peer = LogisticRegression(C=1 / (ridge * y["weight"].sum()), tol=1e-10, max_iter=10_000)
        peer.fit(X, y["case"], y["weight"])
        ours = problem.solve(0, ridge)
        assert ours.converged
        assert ours.coef == pytest.approx(peer.coef_[0], abs=1e-5)
        assert ours.intercept == pytest.approx(peer.intercept_[0], abs=1e-4)


@pytest.mark.parametrize(
    ("people", "features", "ridge_ratio"), [(120, 600, 0), (20_000, 12, 0), (300, 2500, 1)]
)
def test_single_precision_leaves_the_optimality_conditions_met_in_double(
    people, features, ridge_ratio
):
    X, y = arrays(people=people, features=features)
    X = X * np.geomspace(0.3, 3, features) + 1e4
    problem = PenalisedProblem(Design.of(X), LogisticLoss(y))
    for l1 in problem.largest_l1 * np.geomspace(0.9, 0.01, 12):
        fit = problem.solve(l1, ridge := ridge_ratio * l1)
        chance = 1 / (1 + np.exp(-fit.scores(X)))
        gradient = (y["weight"] * (chance - y["case"])) @ (X - X.mean(axis=0)) / y["weight"].sum()
        gradient += ridge * fit.coef
        excess = np.where(fit.coef, abs(gradient + l1 * np.sign(fit.coef)), abs(gradient) - l1)
        assert fit.converged
        assert (excess / X.std(axis=0)).max() < 1.5e-7
        reached = plain.logistic_objective(X, y, fit.coef, fit.intercept, l1)
        assert fit.objective == pytest.approx(reached + ridge / 2 * fit.coef @ fit.coef, rel=1e-7)


def test_a_gradient_that_is_not_a_number_is_not_taken_for_convergence():
    gradient, zeros = np.array([0, np.nan, 0]), np.zeros(3)
    assert np.isnan(_violation(zeros, gradient, zeros, zeros))
    X, y = arrays(features=3)
    overflowing = PenalisedProblem(Design.of(X * [1e160, 1, 1]), CoxLoss(y))
    with np.errstate(all="ignore"):
        assert not overflowing.solve(0, 0.1).converged
