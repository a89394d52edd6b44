"""What the predictor needs from a model.

Shapes: B images, each H rows by W columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..ridges import Map
from .detail import DEFAULT_DETAIL, LEVELS, OuterLevels, check_detail

Photo = NDArray[np.uint8]
Curve = tuple[Sequence[float], Sequence[float]]
IDENTITY: Curve = ((0.0, 1.0), (0.0, 1.0))


@dataclass(frozen=True)
class Traits:
    """What a model says of itself, as plain data. An ONNX file stores these names.

    Attributes:
        scale: How many times it enlarges a photo.
        size: Its default for `Sizing.size`.
        learned_size: The height and width of its largest training image, or zeros if unknown.
        curve: The scores at its calibration's knots, and the strengths that they become.
        threshold: The strength from which a pixel of the thin map is an edge.
        outer_levels: How its coarse and fine maps join the middle one, if it has levels of detail.
        outer_thresholds: Their thresholds.
        sharpens: Whether it has a sharpener.
        thins_sharpened: Whether the thin map is made from the sharpener's, or from the broad one.
        nms_radius: This and the next two are the settings of `thin_out`.
    """

    scale: float = 1.0
    size: int | str = "auto"
    learned_size: Sequence[int] = (0, 0)
    curve: Curve = IDENTITY
    threshold: float = 0.5
    outer_levels: OuterLevels = ()
    outer_thresholds: Sequence[float] = ()
    sharpens: bool = False
    thins_sharpened: bool = True
    nms_radius: int = 1
    nms_smooths: bool = True
    nms_offset: float = 0.0

    def check_detail(self, detail: float) -> None:
        """Refuse a detail that the model cannot draw."""
        check_detail(detail)
        if detail != DEFAULT_DETAIL and not self.outer_thresholds:
            raise ValueError(f"this model has no levels of detail, so it cannot draw {detail}")

    def threshold_at(self, detail: float) -> float:
        self.check_detail(detail)
        if detail == DEFAULT_DETAIL:
            return self.threshold
        coarse, fine = self.outer_thresholds
        return float(np.interp(detail, LEVELS, [coarse, self.threshold, fine]))


class Network(Protocol):
    """A model's learned steps, which any thread may call.

    Attributes:
        batch_pixels: Photos of one size are scored together, up to this many pixels.
    """

    traits: Traits
    batch_pixels: int

    def score(self, photos: Photo) -> Map:
        """The uncalibrated (B, H, W) scores of (B, H, W, 3) RGB photos, at the size given.

        With levels of detail they are (B, 3, H, W).
        """

    def sharpen(self, strengths: Map) -> Map:
        """Redraw calibrated (B, H, W) maps in fine lines. Only called if `traits.sharpens`."""
