"""The one way that kernels are compiled.

numba keys its disk cache on the file that defines a kernel, and would miss an edit to a kernel
called from another file. So a kernel calls only kernels of its own file; a test holds us to that.
An edit to this file renames every kernel, and so recompiles it.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
_OPTIONS_KEY = crc32(Path(__file__).read_bytes())


def kernel(function: Function) -> Function:
    """Compile on first use, and cache on disk.

    No fastmath: with it, freshly compiled code and cached code differ in their last digits.
    """
    function.__qualname__ += f"_{_OPTIONS_KEY}"  # which names its files in the cache
    return cast(Function, numba.njit(cache=True, error_model="numpy")(function))
