"""The fitted stack: plain arrays, and boosted trees in LightGBM's text format."""

from typing import Any, NamedTuple

import numpy as np

from strokerisk.arrays import Floats, in_parts
from strokerisk.recommended.terms import Terms


class Stack(NamedTuple):
    """The linear models add up to one ``coef`` on the terms. The trees take tamed features."""

    terms: Terms
    coef: Floats
    trees: list[str]
    tree_weights: Floats

    def scores(self, X: Floats) -> Floats:
        boosters, scores = self._boosters(), []
        for rows in in_parts(X.shape):
            score = np.einsum("ij,j->i", self.terms.apply(X[rows]), self.coef)
            tamed = self.terms.tamed(X[rows])
            for weight, booster in boosters:
                score += weight * booster.predict(tamed, raw_score=True, num_threads=1)
            scores.append(score)
        return np.concatenate(scores)

    def contributions(self, X: Floats) -> Floats:
        """What each feature adds to each person's score; the trees' part is by Shapley values."""
        boosters, added = self._boosters(), np.zeros(X.shape)
        for rows in in_parts(X.shape):
            np.add.at(
                added[rows].T, self.terms.feature_of, (self.terms.apply(X[rows]) * self.coef).T
            )
            tamed = self.terms.tamed(X[rows])
            for weight, booster in boosters:
                added[rows] += (
                    weight * booster.predict(tamed, pred_contrib=True, num_threads=1)[:, :-1]
                )
        return added

    def _boosters(self) -> list[tuple[float, Any]]:
        from lightgbm import Booster

        return [
            (weight, Booster(model_str=text))
            for weight, text in zip(self.tree_weights, self.trees, strict=True)
        ]
