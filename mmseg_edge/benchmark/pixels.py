"""From masks to lists of pixels."""

import numpy as np
from numpy.typing import NDArray


def rows_and_columns(mask: NDArray[np.bool_]) -> tuple[NDArray, NDArray]:
    """What `np.nonzero` gives for an (H, W) mask, by way of its faster one-dimensional path."""
    return unravel(np.flatnonzero(mask), mask.shape[1])


def unravel(pixels: NDArray, width: int) -> tuple[NDArray, NDArray]:
    """The rows and columns of flat indices, several times faster than by `np.divmod`."""
    rows = pixels // width
    return rows, pixels - rows * width
