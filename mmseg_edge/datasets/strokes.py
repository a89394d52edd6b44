"""Labels as lists of pixels, so that an augmentation costs only as much as there are edges.

Shapes: K annotators, H rows by W columns, N edge pixels.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Strokes:
    """The edge pixels of (K, H, W) maps.

    Attributes:
        shape: (K, H, W).
        pixels: (N,), their ascending indices in the flattened maps.
        certainties: (N,), in (0, 1]. None until `CertaintyMap` has run.
        is_merged: There is one soft map, whose values are the certainties, and no annotators.
    """

    shape: tuple[int, ...]
    pixels: NDArray[np.int64]
    certainties: NDArray[np.float32] | None = None
    is_merged: bool = False

    @classmethod
    def of(cls, maps: NDArray, is_merged: bool = False) -> "Strokes":
        """From (K, H, W) masks, or certainties that are 0 on the background."""
        if maps.dtype == bool:
            return cls(maps.shape, np.flatnonzero(maps))
        pixels = np.flatnonzero(maps > 0)
        return cls(maps.shape, pixels, maps.ravel()[pixels].astype(np.float32), is_merged)

    def masks(self) -> NDArray[np.bool_]:
        """(K, H, W), true on edges."""
        masks = np.zeros(self.shape, bool)
        masks.ravel()[self.pixels] = True
        return masks

    def extremes(self) -> tuple[int, int]:
        """The annotators who drew the least and the most."""
        drawn = np.bincount(self.pixels // math.prod(self.shape[1:]), minlength=self.shape[0])
        return int(drawn.argmin()), int(drawn.argmax())

    def highest(self) -> NDArray[np.float32]:
        """(H, W), the highest certainty that any annotator has at each pixel."""
        highest = np.zeros(self.shape[1:], np.float32)
        values = 1 if self.certainties is None else self.certainties
        np.maximum.at(highest.ravel(), self.pixels % highest.size, values)
        return highest
