"""The benchmark's non-maximum suppression, which thins a soft map before it is scored.

Nothing else in the scorer needs PyTorch, so its seconds of importing wait until here.
"""

import numpy as np
from numpy.typing import NDArray

from ..io import to_8bit


def suppress(edge_map: NDArray[np.float32], radius: int = 1) -> NDArray[np.uint8]:
    """Keep the smoothed ridges of an (H, W) map in [0, 1], fade its border and round to 8 bits."""
    return to_8bit(_ridges(edge_map, radius, smoothed=True))


def crispness(edge_map: NDArray[np.float32]) -> float | None:
    """The share of a map's sum that suppression keeps, at radius 2 and with no smoothing first."""
    total = edge_map.sum(dtype=float)
    return float(_ridges(edge_map, 2, smoothed=False).sum(dtype=float) / total) if total else None


def _ridges(edge_map: NDArray[np.float32], radius: int, smoothed: bool) -> NDArray[np.float32]:
    import torch

    from ..ops import faded_ridges, smooth

    maps = torch.tensor(np.ascontiguousarray(edge_map), dtype=torch.float32)[None, None]
    return faded_ridges(smooth(maps, 1) if smoothed else maps, radius)[0, 0].numpy()
