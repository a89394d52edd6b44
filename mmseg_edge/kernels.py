"""How every numba kernel is compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(function: Callable) -> Any:
    """Compile at the first call, to run without the GIL, and keep the code for later runs.

    numba keeps it beside the source or, where that is read-only, in the user's cache folder.
    """
    try:
        return njit(cache=True, nogil=True)(function)
    except RuntimeError:
        # Neither can be written, as in many containers. Each run then compiles for itself.
        return njit(nogil=True)(function)
