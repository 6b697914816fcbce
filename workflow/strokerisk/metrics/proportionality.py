"""Grambsch and Therneau's check that a hazard ratio does not change with time.

lifelines has it too, but takes time in the square of the number of people.
"""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from strokerisk.arrays import Floats, Indices, Outcome


def proportional_hazards_p(
    X: Floats, y: Outcome, strata: Indices, coef: Floats, covariance: Floats
) -> Floats:
    """For each feature: do its scaled Schoenfeld residuals follow the rank of the event's time?"""
    residuals, X = np.zeros(X.shape), X - X.mean(axis=0)
    for stratum in np.unique(strata[y["case"]]):
        rows = np.flatnonzero(strata == stratum)
        rows = rows[np.argsort(-y["followup"][rows], kind="stable")]
        residuals[rows[y["case"][rows]]] = _residuals(X[rows], y[rows], np.exp(X[rows] @ coef))
    ranks = pd.Series(y["followup"][y["case"]]).rank().to_numpy()
    ranks = ranks - ranks.mean()
    trend = ranks @ residuals[y["case"]] @ covariance
    return chdtrc(1, len(ranks) * trend**2 / (covariance.diagonal() * (ranks @ ranks or np.nan)))


def _residuals(X: Floats, y: Outcome, hazard: Floats) -> Floats:
    """Each case less the mean of its risk set, with Efron's ties. The rows are latest first."""
    weighted, times = np.column_stack([X * hazard[:, None], hazard]), -y["followup"]
    _, first, tie, sizes = np.unique(
        times[y["case"]], return_index=True, return_inverse=True, return_counts=True
    )
    at_risk = weighted.cumsum(axis=0)[np.searchsorted(times, times[y["case"]], side="right") - 1]
    gone = (np.arange(len(tie)) - first[tie]) / sizes[tie]
    at_risk -= gone[:, None] * np.add.reduceat(weighted[y["case"]], first)[tie]
    means = np.add.reduceat(at_risk[:, :-1] / at_risk[:, -1:], first) / sizes[:, None]
    return X[y["case"]] - means[tie]
