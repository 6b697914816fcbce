"""A cleaned cohort."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from strokerisk.arrays import Floats, Mask, Outcome
from strokerisk.errors import InputError, did_you_mean, first_few
from strokerisk.names import among, name_key
from strokerisk.outcome import make_outcome


class Cohort(NamedTuple):
    """People in order of id, and features in order of name.

    Attributes:
        X: the features, with NaN in the gaps.
        sources: the raw column that each feature came from.
        dropped: why each other raw column gave no feature.
        flow: the number of people at the outset, and then the number lost at each step.
        start: when each person's follow-up began, on the study's clock.
        dated: whether that clock is the calendar's.
        identifying: the columns in the study's rules whose values could point to people.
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
    flow: dict[str, int]
    start: Floats
    dated: bool
    identifying: list[str]
    true_risk: Floats | None = None

    def outcome(self, horizon: float, censoring: str, rows: Mask | slice = slice(None)) -> Outcome:
        """The outcome of ``rows``, with weights estimated from them alone."""
        return make_outcome(
            self.time[rows], self.event[rows], horizon, self.competing[rows], censoring
        )

    def of(self, rows: Mask, reason: str) -> "Cohort":
        """Just these people; the rest are lost for the given reason."""
        fields = ("ids", "time", "event", "competing", "X", "start", "true_risk")
        kept = {
            name: values[rows] for name in fields if (values := getattr(self, name)) is not None
        }
        return self._replace(**kept, flow=self.flow | {reason: int((~rows).sum())})

    def check_features(self, named: dict[str, list[str]]) -> None:
        """Refuse a name that gives no feature. Coefficients name features; the rest, columns."""
        dropped = {name_key(name): reason for name, reason in self.dropped.items()}
        for key, names in named.items():
            kept = self.names if key == "cox.coefficients" else self.sources
            for name in names:
                if reason := dropped.get(name_key(name)):
                    raise InputError(
                        f'{key} names "{name}", which is not a feature: it is {reason}.'
                    )
                if not any(among(kept, [name])):
                    own = [each for each in kept if name_key(each).startswith(f"{name_key(name)}=")]
                    advice = (
                        f" Its indicators are {first_few(own)}."
                        if own
                        else did_you_mean(name, kept)
                    )
                    raise InputError(f'{key} names "{name}", which is not a feature.{advice}')
