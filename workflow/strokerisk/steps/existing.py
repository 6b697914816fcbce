"""An existing score, held in a column, as a comparator."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from strokerisk.arrays import Floats
from strokerisk.metrics.calibration import Calibration, calibrate
from strokerisk.steps.split import Training


class ExistingScore(NamedTuple):
    """A gap takes the training median. A score that lies between 0 and 1 is taken as log-odds."""

    ids: Floats
    values: Floats
    median: float
    is_risk: bool
    calibration: Calibration

    def scores(self, ids: Floats) -> Floats:
        values = pd.Series(self.values, self.ids)[ids].fillna(self.median).to_numpy()
        return logit(values.clip(1e-9, 1 - 1e-9)) if self.is_risk else values


def recalibrate(ids: Floats, values: Floats, training: Training) -> ExistingScore:
    """The score was not fitted here, so the training rows serve as they are."""
    known = pd.Series(values, ids)[training.ids].dropna()
    is_risk = bool(known.between(0, 1).all() and known.nunique() > 2)
    score = ExistingScore(ids, values, np.nan_to_num(known.median()), is_risk, Calibration(0, 1))
    return score._replace(calibration=calibrate(training.y, score.scores(training.ids)))
