"""Names for the kinds of array in signatures."""

from typing import Any

from numpy.typing import NDArray

Floats = NDArray[Any]
Indices = NDArray[Any]
Mask = NDArray[Any]
Outcome = NDArray[Any]
