"""Cases, non-cases and censoring weights at a horizon."""

from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from strokerisk.arrays import Floats, Indices, Mask, Outcome
from strokerisk.errors import InputError, counted, first_few

CENSORED, EVENT, COMPETING = 0, 1, 2

_RECORD = np.dtype(
    [
        ("time", "f8"),
        ("status", "i1"),
        ("horizon", "f8"),
        ("case", "?"),
        ("weight", "f8"),
        ("followup", "f8"),
    ],
    align=True,
)


def make_outcome(
    time: ArrayLike,
    event: ArrayLike,
    horizon: float,
    competing: ArrayLike | None = None,
    censoring: str = "weighted",
) -> Outcome:
    """Build the ``y`` that the estimators and metrics take: one record per person.

    Its fields are ``time`` (uncut), ``status`` (0 censored, 1 event, 2 competing event),
    ``horizon``, ``case`` (an event by the horizon), ``weight``, and ``followup`` (the time that Cox
    models and concordance see). The event wins where ``event`` and ``competing`` both hold.

    Under ``censoring="weighted"``, someone censored before the horizon weighs 0, and everyone else
    1 / G, the inverse of their chance of staying uncensored. Under ``"paper"``, they are a non-case
    followed to the horizon, and everyone weighs 1.
    """
    if censoring not in ("weighted", "paper"):
        raise InputError(f'censoring must be "weighted" or "paper", not {censoring!r}.')
    if not 0 < horizon < np.inf:
        raise InputError(f"horizon must be a positive number, not {horizon}.")
    if np.asarray(time).dtype.kind in "mM":
        raise InputError(
            "time must be numbers in the horizon's unit, such as (end - start).dt.days."
        )
    times = _numbers(time)
    if times.ndim != 1:
        raise InputError(f"time must have one value per person, but has shape {times.shape}.")
    _refuse(~(np.isfinite(times) & (times >= 0)), "time is negative, infinite or missing")

    y = np.zeros(len(times), _RECORD)
    if competing is not None:
        y["status"][_flags(competing, "competing", len(y))] = COMPETING
    y["status"][_flags(event, "event", len(y))] = EVENT
    y["time"], y["horizon"] = times, horizon
    y["case"] = (y["status"] == EVENT) & (times <= horizon)
    if censoring == "paper":
        y["weight"], y["followup"] = 1, np.where(y["case"], times, horizon)
    else:
        y["followup"] = np.minimum(times, horizon)
        y["weight"] = _censoring_weights(
            y["followup"], (y["status"] == CENSORED) & (times < horizon)
        )
    return y


def as_outcome(y: ArrayLike, needs_time: bool = False) -> Outcome:
    """Accept an outcome, or a plain 0/1 array where no time is needed."""
    given = np.asarray(y)
    if given.dtype.names == _RECORD.names:
        outcome = given
    else:
        outcome = np.zeros(given.size, _RECORD)
        outcome["case"] = outcome["status"] = _flags(given, "y", given.size)
        outcome["weight"] = 1
        outcome["time"] = outcome["horizon"] = outcome["followup"] = np.nan
    if needs_time and np.isnan(outcome["time"]).any():
        raise InputError("This needs follow-up times: build y with make_outcome.")
    return outcome


def cases_and_non_cases(y: Outcome) -> tuple[Indices, Indices]:
    """The rows of each kind that carry weight. Comparing them needs at least one of each."""
    known = y["weight"] > 0
    cases, non_cases = np.flatnonzero(known & y["case"]), np.flatnonzero(known & ~y["case"])
    if not len(cases) or not len(non_cases):
        raise InputError(f"Both cases and non-cases are needed, but y has {tally(y)}.")
    return cases, non_cases


class Tally(NamedTuple):
    cases: int
    non_cases: int

    def __str__(self) -> str:
        return f"{counted(self.cases, 'case')} and {counted(self.non_cases, 'non-case')}"


def tally(y: Outcome) -> Tally:
    """How many of each kind carry weight."""
    known = y["weight"] > 0
    return Tally(int((known & y["case"]).sum()), int((known & ~y["case"]).sum()))


def _censoring_weights(followup: Floats, dropout: Mask) -> Floats:
    """1 / G just before each time, by Kaplan–Meier. Events precede dropouts that they tie with."""
    times, leaving = np.unique(followup[dropout], return_counts=True)
    staying = len(followup) - np.searchsorted(np.sort(followup), times, side="right")
    uncensored = np.concatenate([[1.0], np.cumprod(staying / (staying + leaving))])
    weights = np.zeros(len(followup))
    weights[~dropout] = 1 / uncensored[np.searchsorted(times, followup[~dropout])]
    return weights


def _flags(values: ArrayLike, name: str, people: int) -> Mask:
    given = np.asarray(values)
    if given.shape != (people,) or given.dtype.names:
        raise InputError(f"{name} must have one 0/1 value for each of {people:,} people.")
    numbers = _numbers(given)
    _refuse((numbers != 0) & (numbers != 1), f"{name} is neither 0 nor 1")
    return numbers.astype(bool)


def _numbers(values: ArrayLike) -> Floats:
    """NaN for anything that is no number, so that it is refused by its row."""
    given = np.asarray(values)
    if given.dtype.kind in "biuf":
        return given.astype(float)
    cells = [cell if isinstance(cell, Real | np.bool_) else np.nan for cell in given.ravel()]
    return np.array(cells, float).reshape(given.shape)


def _refuse(bad: Mask, problem: str) -> None:
    if bad.any():
        rows = np.flatnonzero(bad)
        raise InputError(f"{problem} in {counted(len(rows), 'row')} ({first_few(rows[:6])}).")
