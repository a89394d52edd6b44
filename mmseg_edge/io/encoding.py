"""How someone's maps and labels stand for edges, where their values cannot settle it."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import as_plane, full_scale
from .edge_maps import as_edge_map
from .files import listed

Look = Literal["blank", "plausible", "dark", "unscaled", "too shallow"]
# As bright as 12 bits saved as 16 can be.
_ALL_BUT_BLACK = 1 / 16
_CLEAR_CONTRAST = 0.15


@dataclass(frozen=True)
class Encoding:
    """What is None is taken to be usual, and input that looks otherwise is refused.

    Attributes:
        map_polarity: Whether the maps' edges are "bright" on dark, or "dark" on bright.
        label_polarity: The same for the labels.
        map_scale: The value that stands for full strength in the maps.
        thick_labels: Whether to "thin" labels that are wider than a pixel, or to "keep" them.
    """

    map_polarity: str | None = None
    label_polarity: str | None = None
    map_scale: float | None = None
    thick_labels: str | None = None

    def __post_init__(self) -> None:
        for polarity in self.map_polarity, self.label_polarity:
            if polarity not in (None, "bright", "dark"):
                raise ValueError(f"a polarity is 'bright' or 'dark', not {polarity!r}")
        if self.map_scale is not None and not 0 < self.map_scale < math.inf:
            raise ValueError(f"map_scale must be positive, not {self.map_scale}")
        if self.thick_labels not in (None, "thin", "keep"):
            raise ValueError(f"thick_labels is 'thin' or 'keep', not {self.thick_labels!r}")

    def edge_map(self, values: ArrayLike) -> tuple[NDArray[np.float32], Look]:
        """The map, bright on black in [0, 1], and how it looks. One map alone proves nothing."""
        plane = as_plane(values)
        edge_map = as_edge_map(plane, self.map_scale)
        look = self._look(edge_map, full_scale(plane))
        if self.map_polarity == "dark":
            # Inverted before the division, so that 8-bit levels stay exact.
            scale = self.map_scale or full_scale(plane)
            edge_map = as_edge_map(np.maximum(scale - plane.astype(float), 0), scale)
        return edge_map, look

    def annotations(self, masks: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """(K, H, W) masks that are true on edges."""
        masks = ~masks if self.label_polarity == "dark" else masks
        if self.label_polarity != "bright" and any(2 * np.count_nonzero(m) > m.size for m in masks):
            raise ValueError(_wrong_polarity("label", self.label_polarity))
        return masks

    def check_polarity(self, edge_map: NDArray[np.float32], annotations: NDArray[np.bool_]) -> None:
        """Refuse even a single map that looks inverted, if its labels confirm it."""
        if self.map_polarity != "bright" and _looks_dark(edge_map):
            on_labels = edge_map[annotations.any(axis=0)]
            if on_labels.size and on_labels.mean() < edge_map.mean() - _CLEAR_CONTRAST:
                raise ValueError(_wrong_polarity("map", self.map_polarity))

    def _look(self, edge_map: NDArray[np.float32], scale: int) -> Look:
        lowest, highest = edge_map.min(), edge_map.max()
        if self.map_scale is None and 0 < highest <= _ALL_BUT_BLACK:
            # 0 and 1 in 8 bits, or 8 bits in 16: that is wrong even beside maps that are right.
            is_shallow = round(highest * scale) <= scale // 255 and scale > 1
            return "too shallow" if is_shallow else "unscaled"
        if lowest == highest:
            return "blank"
        return "dark" if self.map_polarity is None and _looks_dark(edge_map) else "plausible"


def check_looks(looks: Mapping[str, Look]) -> None:
    """Refuse the named maps if most, blank ones aside, would be misread, or any surely would."""
    tally = Counter(look for look in looks.values() if look != "blank")
    if 2 * (faint := tally["unscaled"] + tally["too shallow"]) > tally.total():
        raise ValueError(
            f"{faint} maps are all but black, like 0/1 saved as 8 bits. If they were "
            "probabilities, save them again times 255; otherwise give their value of full "
            "strength with --map-scale, such as 1"
        )
    if shallow := [name for name, look in looks.items() if look == "too shallow"]:
        raise ValueError(
            "unlike the others, these maps are all but black, like 0/1 saved as 8 bits. Save them "
            "again at the others' scale or, if they are meant so, give that scale with "
            f"--map-scale, such as 255:{listed(shallow)}"
        )
    if 2 * tally["dark"] > tally.total():
        raise ValueError(_wrong_polarity("map", None))


def _looks_dark(edge_map: NDArray[np.float32]) -> bool:
    """Edges are the minority, so the values trail far below the background if they are dark."""
    background = np.median(edge_map[::3, ::3])
    above, below = edge_map.max() - background, background - edge_map.min()
    return bool(background > 0.4 and below > max(_CLEAR_CONTRAST, 2 * above))


def _wrong_polarity(kind: str, given: str | None) -> str:
    if given:
        return f"looks bright on black, but --{kind}-polarity {given} applies to every {kind}"
    return (
        f"looks dark on white; say what edges are with --{kind}-polarity dark or bright "
        f"({kind}_polarity in Python or a config)"
    )
