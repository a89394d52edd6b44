"""The benchmark's non-maximum suppression, which thins a soft map before it is scored."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..io import to_8bit
from ..ops import faded_ridges, smooth


def suppress(edge_map: NDArray[np.float32], radius: int = 1) -> NDArray[np.uint8]:
    """Keep the smoothed ridges of an (H, W) map in [0, 1], fade its border and round to 8 bits."""
    return to_8bit(faded_ridges(smooth(_as_batch(edge_map), 1), radius)[0, 0].numpy())


def crispness(edge_map: NDArray[np.float32]) -> float | None:
    """The share of a map's sum that suppression keeps, at radius 2 and with no smoothing first."""
    total = edge_map.sum(dtype=float)
    return float(faded_ridges(_as_batch(edge_map), 2).double().sum() / total) if total else None


def _as_batch(edge_map: NDArray[np.float32]) -> Tensor:
    return torch.tensor(np.ascontiguousarray(edge_map), dtype=torch.float32)[None, None]
