"""Fine and Gray's model of cumulative incidence, where other deaths compete."""

from strokerisk.models.cox import HazardModel
from strokerisk.solvers.losses import FineGrayLoss


class FineGrayModel(HazardModel):
    """Proportional subdistribution hazards up to the horizon, with Breslow's ties.

    Cox's model ranks the rate of the event among the living. This ranks the chance of having it.
    """

    _loss = FineGrayLoss
