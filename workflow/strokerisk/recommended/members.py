"""The models in the stack. Each gives a path of fits, from the simplest to the most flexible."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import lightgbm
import numpy as np

from strokerisk.arrays import Floats, Indices, Mask, Outcome
from strokerisk.models.mcr import MarginCensoredRegression
from strokerisk.models.svm import RankingSVM
from strokerisk.outcome import COMPETING, EVENT, make_outcome
from strokerisk.recommended.inputs import Inputs
from strokerisk.solvers.design import moved
from strokerisk.solvers.losses import CoxLoss, FineGrayLoss, LogisticLoss, Loss
from strokerisk.solvers.path import PenalisedProblem

FOLLOW_UP = 2.5
"""In horizons. Later events are more examples of who is at risk."""
_SIZES = (5, 10, 20, 40, 80, 160)
_ROUNDS = (10, 20, 35, 50, 75, 100, 150, 200, 300, 400, 550, 700, 1000)
_TREES = {
    "learning_rate": 0.04,
    "lambda_l2": 5,
    "bagging_fraction": 0.7,
    "bagging_freq": 1,
    "deterministic": True,
    "force_col_wise": True,
}
MakeLoss = Callable[[Outcome, Mask], Loss]


class Linear(NamedTuple):
    """``columns`` are the design's, in which the constant comes before the terms."""

    columns: Indices
    coef: Floats
    converged: bool

    def scores(self, inputs: Inputs, rows: Mask) -> Floats:
        return moved(np.zeros(len(rows)), inputs.design.columns, self.columns, self.coef)[rows]


class Trees(NamedTuple):
    """The first ``rounds`` of a booster that may go on growing."""

    booster: Any
    rounds: int

    def scores(self, inputs: Inputs, rows: Mask) -> Floats:
        X = inputs.tamed[rows]
        return self.booster.predict(X, raw_score=True, num_iteration=self.rounds, num_threads=1)

    def text(self) -> str:
        """LightGBM's own format, less each feature's extreme values, which are someone's."""
        unknown = "feature_infos=" + " ".join(["none"] * self.booster.num_feature())
        return re.sub(r"(?m)^feature_infos=.*$", unknown, self.booster.model_to_string(self.rounds))


class Member(NamedTuple):
    """One model of the stack.

    Attributes:
        path: fits on some rows, and yields each fit only when asked, so that tuning can stop early.
        prior: its share of the stack before the data has had a say.
    """

    path: Callable[[Inputs, Mask], Iterator[Linear | Trees]]
    prior: float


def _longer(y: Outcome) -> Outcome:
    return make_outcome(
        y["time"], y["status"] == EVENT, FOLLOW_UP * y["horizon"][0], y["status"] == COMPETING
    )


def _incidence_loss(y: Outcome, rows: Mask) -> Loss:
    return FineGrayLoss(_longer(y), rows)


def _penalised(
    block: str, loss: MakeLoss, ridge_ratio: float | None, inputs: Inputs, rows: Mask
) -> Iterator[Linear]:
    """An elastic net, or without a ``ridge_ratio`` a ridge alone.

    Penalties are in standard errors of the gradient, so they mean the same in every fold.
    """
    design = inputs.design.block(inputs.blocks[block])
    problem, terms = PenalisedProblem(design, loss(inputs.y[rows], rows)), design.used[1:]
    if ridge_ratio is None:
        penalties = np.outer(problem.noise**2 * len(terms) * np.geomspace(100, 0.1, 9), [0, 1])
    else:
        penalties = np.outer(problem.noise * np.geomspace(4, 0.04, 20), [1, ridge_ratio])
    for l1, ridge in penalties:
        solution = problem.solve(l1, ridge)
        yield Linear(terms, solution.coef, solution.converged)


def _paper(model: Any, inputs: Inputs, rows: Mask) -> Iterator[Linear]:
    ranking = inputs.ranking(rows)
    for size in sorted({min(size, len(ranking)) for size in _SIZES}):
        X = inputs.design.columns[ranking[:size]].T[rows].astype(float, order="C")
        solution = model.solve(X, inputs.y[rows])
        del X  # every fold's path is alive at once
        yield Linear(ranking[:size], solution.coef, solution.converged)


def _boosting(on_times: bool, leaves: int, inputs: Inputs, rows: Mask) -> Iterator[Trees]:
    """On the times, it is a Poisson model of the event's rate, with follow-up as the exposure."""
    if on_times:
        y = _longer(inputs.y[rows])
        exposure = np.where(y["status"] == COMPETING, y["horizon"], y["followup"])
        exposure += y["horizon"] / 1000
        data = inputs.binned(rows).set_label(y["case"])
        data.set_init_score(np.log(exposure * y["case"].sum() / exposure.sum()))
    else:
        y = inputs.y[rows := rows & (inputs.y["weight"] > 0)]
        data = inputs.binned(rows).set_label(y["case"]).set_weight(y["weight"] / y["weight"].mean())
    settings = _TREES | {
        "objective": "poisson" if on_times else "binary",
        "num_leaves": leaves,
        "feature_fraction": float(np.clip(3 / np.sqrt(len(inputs.tamed.T)), 0.15, 0.7)),
    }
    booster = lightgbm.Booster(inputs.settings | settings, data)
    for rounds in range(1, _ROUNDS[-1] + 1):
        booster.update()
        if rounds in _ROUNDS:
            yield Trees(booster, rounds)


MEMBERS = {
    "Elastic-net Cox": Member(partial(_penalised, "plain", CoxLoss, 1), 1),
    "Elastic-net Cox, on longer follow-up": Member(
        partial(_penalised, "linear", _incidence_loss, 5), 1
    ),
    "Ridge Cox, on longer follow-up": Member(
        partial(_penalised, "linear", _incidence_loss, None), 1
    ),
    "Spline logistic": Member(partial(_penalised, "spline", LogisticLoss, 5), 1),
    "Spline Cox, on longer follow-up": Member(partial(_penalised, "spline", _incidence_loss, 1), 1),
    "SVM + conservative mean": Member(partial(_paper, RankingSVM(0.3)), 0.25),
    "MCR + conservative mean": Member(partial(_paper, MarginCensoredRegression()), 0.25),
    "Boosting": Member(partial(_boosting, False, 12), 0.75),
    "Boosting, on longer follow-up": Member(partial(_boosting, True, 4), 0.75),
}
