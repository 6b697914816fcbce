"""A cleaned cohort."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strokerisk.arrays import Floats, Mask, Outcome
from strokerisk.outcome import make_outcome


class Cohort(NamedTuple):
    """People in order of id, and features in order of name.

    Attributes:
        X: the features, with NaN in the gaps.
        sources: the raw column that each feature came from.
        dropped: why each other raw column gave no feature.
        true_risk: known only in a simulation.
    """

    ids: NDArray[np.str_]
    time: Floats
    event: Mask
    competing: Mask
    X: Floats
    names: list[str]
    labels: list[str]
    sources: list[str]
    dropped: dict[str, str]
    true_risk: Floats | None = None

    def outcome(self, horizon: float, censoring: str, rows: Mask | slice = slice(None)) -> Outcome:
        """The outcome of ``rows``, with weights estimated from them alone."""
        return make_outcome(
            self.time[rows], self.event[rows], horizon, self.competing[rows], censoring
        )
