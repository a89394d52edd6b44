"""From a photo's scores to its soft and its thin map.

Shapes: H rows by W columns.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..crests import Crests, find_crests
from ..io import ThinMap
from ..ridges import Map, fade_border, smooth, thin_out
from .detail import DEFAULT_DETAIL, blend
from .lines import enlarged_lines, fitted_to
from .network import Network, Photo, Traits
from .resizing import resize_map
from .sizes import Shape
from .tiling import in_tiles


class View(NamedTuple):
    """A network's scores of a whole photo at any size, and the traits that calibrate them."""

    scores: Map
    traits: Traits

    def strength(self, shape: Shape, detail: float) -> NDArray[np.float64]:
        scores = self.scores
        if scores.ndim == 3:
            scores = blend(scores, detail, self.traits.outer_levels)
        if np.isnan(scores.sum()):
            raise ValueError("the model's scores contain NaN: its weights or input are broken")
        return np.interp(resize_map(scores, shape), *self.traits.curve)


@dataclass
class Prediction:
    """The (H, W) maps of one photo. All views are averaged before anything is finished.

    Attributes:
        network: Whose sharpener and suppression to use.
        views: One for each scale, or for each of several networks.
        shape: The size of the maps.
        working: A smaller size to finish them at, and the photo to fit their lines to.
        detail: From 0 to 1.
    """

    network: Network
    views: list[View]
    shape: Shape
    working: tuple[Shape, Photo] | None = None
    detail: float = DEFAULT_DETAIL
    _made: dict[bool, Map] = field(default_factory=dict, init=False)

    @property
    def threshold(self) -> float:
        """The strength from which a pixel of the thin map is an edge."""
        return self.network.traits.threshold_at(self.detail)

    def at(self, detail: float) -> "Prediction":
        """The same scores at another detail."""
        self.network.traits.check_detail(detail)
        return replace(self, detail=detail)

    def through(self, network: Network) -> "Prediction":
        """The same scores, with another network's calibration and finish."""
        views = [View(each.scores, network.traits) for each in self.views]
        return replace(self, network=network, views=views)

    def redrawn(self, broad: Map, photo: Photo) -> "Prediction":
        """With another `broad` map in place of its scores, and another photo to fit lines to."""
        redrawn = replace(self, views=[], working=self.working and (self.working[0], photo))
        redrawn._made[False] = broad
        return redrawn

    def strength(self, shape: Shape) -> Map:
        """The mean of the calibrated views."""
        if not self.views:
            return resize_map(self.broad(), shape)
        total = np.zeros(shape, np.float32)
        for view in self.views:
            total += view.strength(shape, self.detail)
        total /= len(self.views)
        return total

    def soft(self) -> Map:
        """The map before suppression."""
        if self.working and not self.network.traits.sharpens:
            return self.strength(self.shape)
        return resize_map(self._at_working_size(sharpened=True), self.shape)

    def thin(self) -> ThinMap:
        """The map after suppression."""
        traits = self.network.traits
        soft = self._at_working_size(traits.thins_sharpened)
        settings = traits.nms_radius, traits.nms_smooths, 0 if self.working else traits.nms_offset
        (thin,) = in_tiles(lambda tile: thin_out(tile[0], *settings)[None], soft[None])
        np.minimum(thin, 1, out=thin)
        return (enlarged_lines(thin, soft, self.working[1]) if self.working else thin).view(ThinMap)

    def crests(self, threshold: float) -> Crests:
        """The points that strokes are traced from, as strong as in the thin map.

        They include those that suppression loses at corners and junctions.
        """
        traits = self.network.traits
        soft = self._at_working_size(traits.thins_sharpened)
        strengths = fade_border(smooth(soft, 1)) if traits.nms_smooths else soft
        crests = find_crests(strengths, soft, threshold)
        return fitted_to(self.working[1], crests) if self.working else crests

    def broad(self) -> Map:
        """The map at the working size, before any sharpener."""
        return self._at_working_size(sharpened=False)

    def _at_working_size(self, sharpened: bool) -> Map:
        sharpened &= self.network.traits.sharpens
        if sharpened not in self._made:
            if sharpened:
                fine = in_tiles(self.network.sharpen, self.broad()[None])
                self._made[True] = fine[0].clip(0, 1)
            else:
                self._made[False] = self.strength(self.working[0] if self.working else self.shape)
        return self._made[sharpened]
