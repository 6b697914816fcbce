"""A matrix laid out for solvers that work on some of its columns at a time."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from strokerisk.arrays import Floats, Indices
from strokerisk.jit import kernel

_PEOPLE_AT_ONCE = 8192
"""Few enough to stay in the cache, and for a sum in single precision to keep its digits."""


class Design(NamedTuple):
    """A constant and then the standardised features, each a row of ``columns``.

    They are in single precision, which halves the time of a pass and moves a gradient by about
    10⁻⁹. Nothing is copied out, so one design can serve many folds and blocks of features.

    Attributes:
        used: the rows of ``columns`` that count.
        centre, unit: for each of those, what was subtracted from it, and what it was then
            multiplied by. The constant has a unit of 0.
    """

    columns: Floats
    used: Indices
    centre: Floats
    unit: Floats

    @classmethod
    def of(cls, X: Floats) -> "Design":
        columns = np.empty((X.shape[1] + 1, len(X)), np.float32)
        return cls(
            columns, np.arange(len(columns)), *_standardise(np.ascontiguousarray(X), columns)
        )

    @classmethod
    def of_standardised(cls, parts: Iterable[Floats], people: int, features: int) -> "Design":
        """From one part of the rows after another, so that they are never all held twice."""
        columns, start = np.ones((features + 1, people), np.float32), 0
        for part in parts:
            columns[1:, start : (start := start + len(part))] = part.T
        used = np.arange(len(columns))
        return cls(columns, used, np.zeros(len(used)), np.minimum(used, 1.0))

    def block(self, features: slice) -> "Design":
        kept = np.append(0, np.arange(1, len(self.used))[features])
        return Design(self.columns, self.used[kept], self.centre[kept], self.unit[kept])


@kernel
def _standardise(X: Floats, columns: Floats) -> tuple[Floats, Floats]:
    """Fill ``columns``. The sums are taken about the first row, so an offset costs no digits."""
    people, features = X.shape
    sums, squares = np.zeros(features), np.zeros(features)
    for i in range(people):
        for j in range(features):
            sums[j] += X[i, j] - X[0, j]
            squares[j] += (X[i, j] - X[0, j]) ** 2
    centre, unit = np.zeros(features + 1), np.zeros(features + 1)
    for j in range(features):
        variance = (squares[j] - sums[j] ** 2 / people) / people
        centre[j + 1], unit[j + 1] = X[0, j] + sums[j] / people, variance**-0.5 if variance else 1
    columns[0] = 1
    for start in range(0, people, 64):
        for j in range(features):
            mean, scale, part = centre[j + 1], unit[j + 1], columns[j + 1, start : start + 64]
            for i in range(len(part)):
                part[i] = (X[np.uint64(start + i), j] - mean) * scale
    return centre, unit


@kernel
def products(columns: Floats, chosen: Indices, values: Floats) -> Floats:
    """``columns[chosen] @ values``."""
    sums = np.zeros(len(chosen))
    for start in range(0, len(values), _PEOPLE_AT_ONCE):
        part = values[start : start + _PEOPLE_AT_ONCE].astype(np.float32)
        # Backwards, to begin with the columns that ``moved`` has left in the cache.
        for k in range(len(chosen) - 1, -1, -1):
            sums[k] += np.dot(columns[chosen[k], start : start + _PEOPLE_AT_ONCE], part)
    return sums


@kernel
def moved(scores: Floats, columns: Floats, chosen: Indices, step: Floats) -> Floats:
    """``scores + step @ columns[chosen]``."""
    change, moving = np.zeros(len(scores), np.float32), np.flatnonzero(step)
    for start in range(0, len(scores), _PEOPLE_AT_ONCE):
        part = change[start : start + _PEOPLE_AT_ONCE]
        for k in moving:
            size, column = np.float32(step[k]), columns[chosen[k], start : start + _PEOPLE_AT_ONCE]
            for i in range(len(part)):
                part[i] += size * column[i]
    return scores + change


def gram(columns: Floats, chosen: Indices, weight: Floats, held: int) -> Floats:
    """The rows from ``held`` on of ``columns[chosen]``·diag(``weight``)·``columns[chosen]``ᵀ."""
    root, rows = np.sqrt(weight, dtype=np.float32), np.zeros((len(chosen) - held, len(chosen)))
    size = max(2**19 // len(chosen), len(chosen) - held, 256)
    for start in range(0, len(root), size):
        part = _scaled(columns, chosen, root[start : start + size], start)
        rows += part[held:] @ part.T
    return rows


@kernel
def _scaled(columns: Floats, chosen: Indices, scale: Floats, start: int) -> Floats:
    part = np.empty((len(chosen), len(scale)), np.float32)
    for k in range(len(chosen)):
        column = columns[chosen[k], start:]
        for i in range(len(scale)):
            part[k, i] = scale[i] * column[i]
    return part
