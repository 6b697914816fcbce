"""What the imputers, selectors and models have in common."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from strokerisk.arrays import Floats, Outcome
from strokerisk.outcome import as_outcome
from strokerisk.registry import Context


class Estimator(BaseEstimator):
    """A scikit-learn estimator that the workflow can set up from a registry entry."""

    needs_time = False
    takes_gaps = False
    converged_: bool

    @classmethod
    def configure(cls, context: Context, **options: Any) -> Self:
        """By default, each of the entry's settings is an argument of the same name."""
        return cls(**context.settings, **options)

    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Outcome]:
        features, outcome = validate_data(self, X, dtype=np.float64), as_outcome(y, self.needs_time)
        check_consistent_length(features, outcome)
        return features, outcome

    def _new_rows(self, X: ArrayLike, **checks: Any) -> Floats:
        check_is_fitted(self)
        return np.asarray(
            validate_data(self, X, dtype=np.float64, order="C", reset=False, **checks)
        )

    def _warn_unless_converged(self) -> None:
        if not self.converged_:
            message = f"{type(self).__name__} stopped short of its tolerance."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.takes_gaps
        return tags
