"""From a photo's scores to its soft and its thin map.

Shapes: H rows by W columns.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..io import ThinMap
from ..ridges import Map, thin_out
from .lines import enlarged_lines
from .network import Curve, Network, Photo
from .resizing import resize_map
from .sizes import Shape
from .tiling import in_tiles


class View(NamedTuple):
    """A network's scores of a whole photo at any size, and the curve that calibrates them."""

    scores: Map
    curve: Curve


class Prediction:
    """The (H, W) maps of one photo. All views are averaged before anything is finished.

    Args:
        network: Whose sharpener and suppression to use.
        views: One for each scale, or for each of several networks.
        shape: The size of the maps.
        working: A smaller size to finish them at, and the photo to fit their lines to.
    """

    def __init__(
        self,
        network: Network,
        views: Sequence[View],
        shape: Shape,
        working: tuple[Shape, Photo] | None = None,
    ) -> None:
        self.network, self.views, self.shape, self.working = network, list(views), shape, working
        self._sharpened: Map | None = None

    def through(self, network: Network) -> "Prediction":
        """The same scores, with another network's calibration and finish."""
        views = [View(each.scores, network.traits.curve) for each in self.views]
        return Prediction(network, views, self.shape, self.working)

    def strength(self, shape: Shape) -> Map:
        """The mean of the calibrated views."""
        total = np.zeros(shape, np.float32)
        for scores, curve in self.views:
            if np.isnan(scores.sum()):
                raise ValueError("the model's scores contain NaN: its weights or input are broken")
            total += np.interp(resize_map(scores, shape), *curve)
        total /= len(self.views)
        return total

    def soft(self) -> Map:
        """The map before suppression."""
        if self.working and not self.network.traits.sharpens:
            return self.strength(self.shape)
        return resize_map(self._at_working_size(), self.shape)

    def thin(self) -> ThinMap:
        """The map after suppression."""
        traits, soft = self.network.traits, self._at_working_size()
        settings = traits.nms_radius, traits.nms_smooths, 0 if self.working else traits.nms_offset
        (thin,) = in_tiles(lambda tile: thin_out(tile[0], *settings)[None], soft[None])
        np.minimum(thin, 1, out=thin)
        return (enlarged_lines(thin, soft, self.working[1]) if self.working else thin).view(ThinMap)

    def _at_working_size(self) -> Map:
        if self._sharpened is None:
            strength = self.strength(self.working[0] if self.working else self.shape)
            if self.network.traits.sharpens:
                strength = in_tiles(self.network.sharpen, strength[None])[0].clip(0, 1)
            self._sharpened = strength
        return self._sharpened
