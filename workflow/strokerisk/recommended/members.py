"""The models in the stack. Each gives a path of fits, from the simplest to the most flexible."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import lightgbm
import numpy as np

from strokerisk.arrays import Floats, Outcome
from strokerisk.folds import OutcomeFolds
from strokerisk.models.mcr import MarginCensoredRegression
from strokerisk.models.svm import RankingSVM
from strokerisk.outcome import COMPETING, EVENT, cases_and_non_cases, make_outcome
from strokerisk.select.conservative import conservative_mean
from strokerisk.select.selector import best_first
from strokerisk.solvers.losses import CoxLoss, FineGrayLoss, LogisticLoss, Loss
from strokerisk.solvers.path import PenalisedProblem

FOLLOW_UP = 2.5
"""In horizons. Later events are more examples of who is at risk."""
_ROUNDS = (10, 20, 35, 50, 75, 100, 150, 200, 300, 400, 550, 700, 1000)
_TREES = {
    "learning_rate": 0.04,
    "min_data_in_leaf": 20,
    "lambda_l2": 5,
    "bagging_fraction": 0.7,
    "bagging_freq": 1,
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}


class Linear(NamedTuple):
    coef: Floats
    converged: bool

    def scores(self, X: Floats) -> Floats:
        return X @ self.coef


class Trees(NamedTuple):
    """The first ``rounds`` of a booster that may go on growing."""

    booster: Any
    rounds: int

    def scores(self, X: Floats) -> Floats:
        return self.booster.predict(X, raw_score=True, num_iteration=self.rounds, num_threads=1)

    def text(self) -> str:
        """LightGBM's own format, less each feature's lowest and highest value, which
        are someone's.
        """
        unknown = "feature_infos=" + " ".join(["none"] * self.booster.num_feature())
        return re.sub(r"(?m)^feature_infos=.*$", unknown, self.booster.model_to_string(self.rounds))


class Member(NamedTuple):
    """One model of the stack.

    Attributes:
        block: the block of terms that it takes; or "trees" for the tamed features with their gaps.
        path: yields each fit only when asked, so that tuning can stop early.
        prior: its share of the stack before the data has had a say.
    """

    block: str
    path: Callable[[Floats, Outcome, int], Iterator[Linear | Trees]]
    prior: float

    def fit(self, X: Floats, y: Outcome, seed: int, position: int) -> Linear | Trees:
        *_, last = islice(self.path(X, y, seed), position + 1)
        return last


def _longer(y: Outcome) -> Outcome:
    return make_outcome(
        y["time"], y["status"] == EVENT, FOLLOW_UP * y["horizon"][0], y["status"] == COMPETING
    )


def _incidence_loss(y: Outcome) -> Loss:
    return FineGrayLoss(_longer(y))


def _elastic_net(
    loss: Callable[[Outcome], Loss], ridge_ratio: float, X: Floats, y: Outcome, seed: int
) -> Iterator[Linear]:
    """Penalties are in standard errors of the gradient, so they mean the same in every fold."""
    problem = PenalisedProblem(X, loss(y))
    del X  # every fold's path is alive at once
    for l1 in problem.noise * np.geomspace(4, 0.04, 20):
        solution = problem.solve(l1, ridge_ratio * l1)
        yield Linear(solution.coef, solution.converged)


def _ridge(loss: Callable[[Outcome], Loss], X: Floats, y: Outcome, seed: int) -> Iterator[Linear]:
    problem = PenalisedProblem(X, loss(y))
    del X
    for ridge in problem.noise**2 * len(problem.gradient) * np.geomspace(100, 0.1, 9):
        solution = problem.solve(0, ridge)
        yield Linear(solution.coef, solution.converged)


def _paper(model: Any, X: Floats, y: Outcome, seed: int) -> Iterator[Linear]:
    fewest = min(map(len, cases_and_non_cases(y)))
    ranking = best_first(conservative_mean(X, y, OutcomeFolds(min(5, fewest), seed).assign(y)))
    for size in sorted({min(size, X.shape[1]) for size in (5, 10, 20, 40, 80, 160)}):
        coef, solution = np.zeros(X.shape[1]), model.solve(X[:, ranking[:size]], y)
        coef[ranking[:size]] = solution.coef
        yield Linear(coef, solution.converged)


def _boosting(on_times: bool, leaves: int, X: Floats, y: Outcome, seed: int) -> Iterator[Trees]:
    """On the times, it is a Poisson model of the event's rate, with follow-up as the exposure."""
    if on_times:
        y = _longer(y)
        exposure = (
            np.where(y["status"] == COMPETING, y["horizon"], y["followup"]) + y["horizon"] / 1000
        )
        data = lightgbm.Dataset(
            X, y["case"], init_score=np.log(exposure * y["case"].sum() / exposure.sum())
        )
    else:
        y, X = y[y["weight"] > 0], X[y["weight"] > 0]
        data = lightgbm.Dataset(X, y["case"], weight=y["weight"] / y["weight"].mean())
    settings = _TREES | {
        "objective": "poisson" if on_times else "binary",
        "num_leaves": leaves,
        "feature_fraction": float(np.clip(3 / np.sqrt(X.shape[1]), 0.15, 0.7)),
        "seed": seed,
    }
    booster, done = lightgbm.Booster(settings, data), 0
    del X
    for rounds in _ROUNDS:
        for _ in range(rounds - done):
            booster.update()
        done = rounds
        yield Trees(booster, rounds)


MEMBERS = {
    "Elastic-net Cox": Member("plain", partial(_elastic_net, CoxLoss, 1), 1),
    "Elastic-net Cox, on longer follow-up": Member(
        "linear", partial(_elastic_net, _incidence_loss, 5), 1
    ),
    "Ridge Cox, on longer follow-up": Member("linear", partial(_ridge, _incidence_loss), 1),
    "Spline logistic": Member("spline", partial(_elastic_net, LogisticLoss, 5), 1),
    "Spline Cox, on longer follow-up": Member(
        "spline", partial(_elastic_net, _incidence_loss, 1), 1
    ),
    "SVM + conservative mean": Member("tamed", partial(_paper, RankingSVM(0.3)), 0.25),
    "MCR + conservative mean": Member("tamed", partial(_paper, MarginCensoredRegression()), 0.25),
    "Boosting": Member("trees", partial(_boosting, False, 12), 0.75),
    "Boosting, on longer follow-up": Member("trees", partial(_boosting, True, 4), 0.75),
}
