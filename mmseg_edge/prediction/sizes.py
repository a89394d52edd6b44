"""At which sizes the network sees a photo."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .network import Traits

Shape = tuple[int, int]
Size = int | str

MULTI_SCALE = (0.5, 1.0, 1.5)
MAX_SCALE, MAX_SIZE, MAX_VIEW_PIXELS = 4, 12_000, 400_000_000
# Models train on crops at several scales, and so suit images a little larger than their own.
_SLACK = 1.25
# A photo of no more pixels is never shrunk.
_SMALL_PHOTO = 640 * 480
# Enlarged from this share of its size or less, a map's ridges are too wide to suppress.
WIDE_RIDGES = 2 / 3


class Plan(NamedTuple):
    """The sizes for one photo.

    Attributes:
        views: Each size at which it is scored, and whether to average the pixels on the way there.
        working: The size at which the map is sharpened and suppressed.
    """

    views: list[tuple[Shape, bool]]
    working: Shape


@dataclass(frozen=True)
class Sizing:
    """How large the network sees a photo. The maps always have the photo's own size.

    Attributes:
        size: The longer side in pixels, "full" for the photo's own, or "auto" to shrink a photo
            that is larger than those the model learned from. None leaves it to the model, or with
            `scales` means "full".
        scales: Average the maps at these multiples of that size.
    """

    size: Size | None = None
    scales: Sequence[float] | None = None

    def __post_init__(self) -> None:
        if self.size not in (None, "auto", "full") and self.size not in range(16, MAX_SIZE + 1):
            raise ValueError(
                f"the size must be 'auto', 'full' or 16 to {MAX_SIZE} pixels, not {self.size!r}"
            )
        scales = self.scales
        if scales is not None and not (scales and all(0 < each <= MAX_SCALE for each in scales)):
            raise ValueError(f"scales must be above 0 and at most {MAX_SCALE}, not {scales}")

    def plan(self, shape: Shape, traits: Traits) -> Plan:
        """
        >>> Sizing(600, [0.5, 1]).plan((2000, 3000), Traits())
        Plan(views=[((200, 300), True), ((400, 600), True)], working=(400, 600))
        """
        size = self.size or ("full" if self.scales else traits.size)
        factor, scales = traits.scale, self.scales or [1.0]
        if not isinstance(size, str):
            factor = size / max(shape)
        elif size == "auto":
            factor *= shrinkage(shape, traits)
        # The model's own scale is always plain bilinear, as in its exported graph.
        views = [
            (scaled(shape, factor * each), factor * each < 0.5 * min(traits.scale, 1))
            for each in scales
        ]
        if (pixels := max(math.prod(view) for view, _ in views)) > MAX_VIEW_PIXELS:
            raise ValueError(
                f"it would grow to {pixels:,} pixels; the limit is {MAX_VIEW_PIXELS:,}"
            )
        finest = factor * min(max(scales), 1) if factor <= WIDE_RIDGES else factor * max(scales)
        return Plan(views, scaled(shape, finest) if finest <= WIDE_RIDGES else shape)


def shrinkage(shape: Shape, traits: Traits) -> float:
    """The factor of the size "auto". It goes by area, so that a panorama keeps its height."""
    if not (learned := math.prod(traits.learned_size)):
        return 1.0
    return min(math.sqrt(max(_SLACK**2 * learned, _SMALL_PHOTO) / math.prod(shape)), 1)


def scaled(shape: Any, factor: float) -> Shape:
    """Rounded and at least 1, in whole-number arithmetic that an exported graph keeps."""
    height, width = ((side * round(1e6 * factor) + 500_000) // 1_000_000 for side in shape)
    return height + (height == 0), width + (width == 0)
