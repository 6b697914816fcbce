"""Fitting the stack. Every choice is made on the rows that it is given."""

from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.utils.validation import check_consistent_length, validate_data

from strokerisk.arrays import Floats, Indices, Outcome
from strokerisk.folds import OutcomeFolds
from strokerisk.metrics.calibration import Calibration, calibrate, log_loss
from strokerisk.models.model import Model
from strokerisk.outcome import as_outcome, cases_and_non_cases
from strokerisk.recommended.inputs import Inputs
from strokerisk.recommended.members import MEMBERS, Linear, Member
from strokerisk.recommended.stack import Stack
from strokerisk.recommended.terms import learn_terms

PATIENCE = 3
"""A member's path is followed for this many steps past its best."""
SHRINKAGE = 20.0
"""The precision of the prior on each member's weight. With many cases, the data outweighs it."""


class _Choice(NamedTuple):
    positions: list[int]  # on each member's path
    weights: Floats  # on each member's raw score
    shares: Floats  # of the stack


class RecommendedModel(Model):
    """Takes features as they are, gaps included, and gives a score and an absolute risk.

    Each member is tuned by cross-validated log loss. Their out-of-fold scores are then weighed by a
    non-negative logistic regression that is shrunk towards a fixed mixture.

    Attributes:
        shares_: each member's part in the stack.
        out_of_fold_: each training row's score, from members, settings and weights that were all
            chosen without its fold. The risks are calibrated on these.
        importance_: the standard deviation of each feature's contribution to the score.
    """

    needs_time = True
    takes_gaps = True

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X = np.asarray(
            validate_data(self, X, dtype=np.float64, order="C", ensure_all_finite="allow-nan")
        )
        y = as_outcome(y, needs_time=True)
        check_consistent_length(X, y)
        fewest = min(map(len, cases_and_non_cases(y)))
        folds = OutcomeFolds(min(fold_count(fewest), fewest), self.seed).assign(y)
        self._stack(X, y, folds)
        sample = X[np.random.default_rng(self.seed).permutation(len(X))[:2000]]
        self.importance_ = self.stack_.contributions(sample).std(axis=0)
        # Out-of-fold scores are centred on their fits' training rows, and the final ones are not.
        intercept, slope = calibrate(y, self.out_of_fold_)
        self.calibration_ = Calibration(intercept - slope * self.stack_.scores(X).mean(), slope)
        self._warn_unless_converged()
        return self

    def _stack(self, X: Floats, y: Outcome, folds: Indices) -> None:
        """Tune the members, weigh them, and refit those that count."""
        terms = learn_terms(X)
        inputs = Inputs(terms, X, y, self.seed)
        paths = [_out_of_fold(member, inputs, folds) for member in MEMBERS.values()]

        self.out_of_fold_ = np.empty(len(y))
        for fold in range(folds.max() + 1):
            choice = _choose([path[:, folds != fold] for path in paths], y[folds != fold])
            scores = [
                path[at, folds == fold] for path, at in zip(paths, choice.positions, strict=True)
            ]
            self.out_of_fold_[folds == fold] = choice.weights @ scores

        choice, coef, trees, tree_weights = _choose(paths, y), np.zeros(len(terms.mean)), [], []
        self.converged_ = True
        for member, at, weight in zip(
            MEMBERS.values(), choice.positions, choice.weights, strict=True
        ):
            if not weight:
                continue
            fit = next(islice(member.path(inputs, np.ones(len(y), bool)), at, None))
            if isinstance(fit, Linear):
                coef[fit.columns - 1] += weight * fit.coef
                self.converged_ &= fit.converged
            else:
                trees.append(fit.text())
                tree_weights.append(weight)
        self.stack_ = Stack(terms, coef, trees, np.array(tree_weights))
        self.shares_ = dict(zip(MEMBERS, choice.shares, strict=True))

    def decision_function(self, X: ArrayLike) -> Floats:
        rows = self._new_rows(X, ensure_all_finite="allow-nan")
        return self.stack_.scores(rows)

    def predict(self, X: ArrayLike) -> Floats:
        """The risk of the event by the horizon."""
        scores = self.decision_function(X)
        return self.calibration_.risk(scores)


def fold_count(cases: int) -> int:
    """Ten, and fewer with thousands of cases, where the folds' fits hardly differ."""
    return int(np.clip(15_000 // cases, 3, 10))


def _out_of_fold(member: Member, inputs: Inputs, folds: Indices) -> Floats:
    """A row of scores for each step of the path, which all the folds take together."""
    held_out, steps, losses = [folds == fold for fold in range(folds.max() + 1)], [], []
    for fits in zip(*(member.path(inputs, ~rows) for rows in held_out), strict=True):
        steps.append(np.empty(len(folds)))
        for rows, fit in zip(held_out, fits, strict=True):
            scores = fit.scores(inputs, rows)
            steps[-1][rows] = scores - scores.mean()
        losses.append(_calibrated_loss(inputs.y, steps[-1]))
        if len(losses) - np.argmin(losses) > PATIENCE and np.ptp(steps[int(np.argmin(losses))]):
            break
    return np.array(steps)


def _calibrated_loss(y: Outcome, score: Floats) -> float:
    """Blind to the score's scale, as AUC is, but smoother."""
    intercept, slope = calibrate(y, score)
    return round(log_loss(y, intercept + slope * score), 10)


def _choose(paths: list[Floats], y: Outcome) -> _Choice:
    positions = [int(np.argmin([_calibrated_loss(y, step) for step in path])) for path in paths]
    scores = np.array([path[at] for path, at in zip(paths, positions, strict=True)])
    return _Choice(positions, *weigh(scores, y))


def weigh(scores: Floats, y: Outcome) -> tuple[Floats, Floats]:
    """Each member's score is first put on the log-odds scale, so that their weights compare."""
    slopes = np.array([calibrate(y, score).slope for score in scores])
    odds, prior = slopes[:, None] * scores, np.array([member.prior for member in MEMBERS.values()])
    prior = prior / prior.sum()
    weight = y["weight"] / y["weight"].sum() * np.count_nonzero(y["weight"])

    def objective(values: Floats) -> tuple[float, Floats]:
        f, away = values[0] + values[1:] @ odds, values[1:] - prior
        slope = weight * (expit(f) - y["case"])
        loss = weight.sum() * log_loss(y, f) + SHRINKAGE / 2 * away @ away
        return loss, np.append(slope.sum(), odds @ slope + SHRINKAGE * away)

    start = np.append(calibrate(y, prior @ odds).intercept, prior)
    bounds = [(None, None)] + [(0, None)] * len(prior)
    options = {"ftol": 1e-14, "gtol": 1e-7}
    weights = minimize(objective, start, jac=True, bounds=bounds, options=options).x[1:]
    weights *= slopes > 0
    return weights * slopes, weights / (weights.sum() or 1)
