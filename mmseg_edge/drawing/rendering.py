"""From an edge map to the picture that is saved."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

_OVERLAY_COLOUR = np.array([0, 255, 0], np.uint8)
_STRIP = 32


@dataclass(frozen=True)
class Rendering:
    """What to save for each image.

    Attributes:
        kind: The "thin" map, the "soft" one, the "binary" edges, or those as an "overlay".
        threshold: For the last two, in place of the model's own.
        dark: Draw dark edges on white.
        bits: 8 or 16.
    """

    kind: Literal["thin", "soft", "binary", "overlay"] = "thin"
    threshold: float | None = None
    dark: bool = False
    bits: int = 8

    def __post_init__(self) -> None:
        if self.threshold is not None and self.kind not in ("binary", "overlay"):
            raise ValueError("--threshold needs --binary or --overlay")
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise ValueError(f"--threshold must be above 0 and at most 1, not {self.threshold}")
        if self.kind == "overlay" and (self.dark or self.bits != 8):
            raise ValueError("an overlay has the photo's own colours, and so no --dark or --bits")

    def draw(self, photo: NDArray[np.uint8], edge_map: NDArray, threshold: float) -> NDArray:
        if self.kind in ("binary", "overlay"):
            edge_map = edge_map >= (self.threshold or threshold)
        if self.kind == "overlay":
            picture = photo.copy()
            picture.reshape(-1, 3)[np.flatnonzero(edge_map)] = _OVERLAY_COLOUR
            return picture
        white = 2**self.bits - 1
        levels = np.empty(edge_map.shape, f"uint{self.bits}")
        # A strip stays in the cache, where a whole large map in floats would not.
        for top in range(0, len(levels), _STRIP):
            rows = slice(top, top + _STRIP)
            levels[rows] = np.rint(np.asarray(edge_map[rows]) * np.float32(white))
        return white - levels if self.dark else levels
