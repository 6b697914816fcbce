"""What every model has, linear or not."""

from numpy.typing import ArrayLike

from strokerisk.arrays import Floats
from strokerisk.estimator import Estimator
from strokerisk.metrics.discrimination import auc


class Model(Estimator):
    """An estimator whose score rises with risk."""

    def decision_function(self, X: ArrayLike) -> Floats:
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """The AUC."""
        return auc(y, self.decision_function(X))
