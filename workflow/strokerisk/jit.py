"""The one way that kernels are compiled.

numba keys its disk cache on the file that defines a kernel, and would miss an edit to a kernel
called from another file. So a kernel calls only kernels of its own file; a test holds us to that.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, and cache on disk.

    No fastmath: with it, freshly compiled code and cached code differ in their last digits.
    """
    return cast(Function, numba.njit(cache=True, error_model="numpy")(function))
