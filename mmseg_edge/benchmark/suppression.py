"""The benchmark's non-maximum suppression, which thins a soft map before it is scored."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..io import to_8bit
from ..ridges import fade_border, rivals, thin_out


def suppress(edge_map: ArrayLike, radius: int = 1) -> NDArray[np.uint8]:
    """Keep the smoothed ridges of an (H, W) map in [0, 1], fade its border and round to 8 bits."""
    return to_8bit(thin_out(np.ascontiguousarray(edge_map, np.float32), radius))


def crispness(edge_map: NDArray[np.float32]) -> float | None:
    """The share of a map's sum that suppression keeps, at radius 2 and with no smoothing first."""
    kept = fade_border(edge_map * (1.01 * edge_map >= rivals(edge_map, 2)))
    total = edge_map.sum(dtype=float)
    return float(kept.sum(dtype=float) / total) if total else None
