"""From masks to lists of pixels."""

import numpy as np
from numpy.typing import NDArray


def rows_and_columns(mask: NDArray[np.bool_]) -> tuple[NDArray, NDArray]:
    """What `np.nonzero` gives for an (H, W) mask, by way of its faster one-dimensional path."""
    return np.divmod(np.flatnonzero(mask), mask.shape[1])
