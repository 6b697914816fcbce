"""Names for the kinds of array in signatures, and a few ways to work on them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Indices = NDArray[Any]
Mask = NDArray[Any]
Outcome = NDArray[Any]


def in_parts(shape: tuple[int, ...], cells: int = 2**18) -> Iterator[slice]:
    """Runs of rows, each of about so many ``cells``, which keeps temporary arrays small."""
    size = max(cells // max(shape[1], 1), 1)
    return (slice(start, start + size) for start in range(0, shape[0], size))


def row_dots(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)


def packed(mask: Mask) -> Indices:
    """As bits along the last axis, 64 to a word, so that overlaps are quick to count."""
    bits = np.packbits(mask, axis=-1)
    return np.pad(bits, [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % 8)]).view(np.uint64)


def spread_or_one(X: Floats) -> Floats:
    """Each column's standard deviation, or 1 where it is constant."""
    return np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
