"""A hierarchy of closed regions from a soft map: an ultrametric contour map.

The map's watershed gives small basins. The two with the weakest border, on average, merge again and
again, as in gPb-owt-ucm (Arbeláez, Maire, Fowlkes and Malik, TPAMI 2011).

Shapes: H rows by W columns.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from ..ridges import Map, as_strengths, smooth
from .basins import find_basins, find_cracks, merge_basins
from .tracing import check_threshold

# Below this, a map is background, and counts as level.
_FLOOR = np.float32(0.03)
# Hollows of about this radius get this many times deeper, down to this share of their height.
_VALLEY_RADIUS, _VALLEY_DEPTH, _VALLEY_FLOOR = 4, 5, 0.3
# A line lies a little beside its crest, and must top it by this factor.
_LINE_LEAD = np.float32(1.05)
_STRIP = 200_000


class Regions:
    """All the ways to cut one image into regions, from many small ones to a single one.

    Args:
        soft: (H, W) edge strengths in [0, 1], before suppression.
        threshold: Where to `cut` by default.
        lines: A larger thin map of the same image. The regions get its size, and follow its lines.

    >>> soft = np.zeros((2, 7))
    >>> soft[:, 3], soft[:, 5] = 0.9, 0.4
    >>> regions = Regions(soft)
    >>> regions.cut(0.5)[0].tolist(), regions.cut(count=3)[0].tolist()
    ([1, 1, 1, 1, 2, 2, 2], [1, 1, 1, 1, 2, 2, 3])
    """

    def __init__(self, soft: ArrayLike, threshold: float = 0.5, lines: Map | None = None) -> None:
        self.threshold, heights = threshold, as_strengths(soft)
        heights = _deepened(heights)
        if lines is not None:
            heights = _with_crests_on(np.asarray(lines), heights)
        np.maximum(heights, _FLOOR, out=heights)
        self._basins, self._areas, floors = find_basins(heights)
        lower, higher, tops = find_cracks(self._basins, heights)
        self._keys, borders = np.unique(self._key(lower, higher), return_inverse=True)
        self._merges, self._levels, self._removals = merge_basins(
            np.stack(np.divmod(self._keys, len(self._areas)), axis=1),
            np.bincount(borders, tops).astype(float),
            np.bincount(borders),
            self._areas.copy(),
            floors,
        )

    def cut(self, threshold: float | None = None, count: int | None = None) -> NDArray[np.int32]:
        """(H, W) region numbers, from 1 for the largest.

        Borders above the `threshold` remain, or else the strongest that leave `count` regions.
        """
        if count is None:
            check_threshold(threshold := self.threshold if threshold is None else threshold)
            done = int(np.searchsorted(self._levels, threshold, "right"))
        elif count < 1 or threshold is not None:
            raise ValueError("give a threshold, or else a count of 1 or more")
        else:
            done = max(len(self._areas) - count, 0)
        roots = np.arange(len(self._areas))
        roots[self._merges[:done, 0]] = self._merges[:done, 1]
        while (roots[roots] != roots).any():
            roots = roots[roots]
        by_size = np.argsort(-np.bincount(roots, self._areas), kind="stable")
        return (np.argsort(by_size) + 1).astype(np.int32)[roots][self._basins]

    def ucm2(self) -> NDArray[np.float32]:
        """The threshold that removes each border between pixels, in BSDS's (2H + 1, 2W + 1)."""
        basins = self._basins
        ucm = np.zeros(2 * np.array(basins.shape) + 1, np.float32)
        for cracks, one, other in [
            (ucm[1::2, 2:-1:2], basins[:, :-1], basins[:, 1:]),
            (ucm[2:-1:2, 1::2], basins[:-1], basins[1:]),
        ]:
            where = np.nonzero(one != other)
            lower, higher = np.sort([one[where], other[where]], axis=0)
            borders = np.searchsorted(self._keys, self._key(lower, higher))
            cracks[where] = self._levels[self._removals[borders]]
        corners, upright, flat = ucm[::2, ::2], ucm[1::2, ::2], ucm[::2, 1::2]
        for some, cracks in [
            (corners[1:], upright),
            (corners[:-1], upright),
            (corners[:, 1:], flat),
            (corners[:, :-1], flat),
        ]:
            np.maximum(some, cracks, out=some)
        return ucm

    def _key(self, lower: NDArray, higher: NDArray) -> NDArray:
        return lower.astype(np.int64) * len(self._areas) + higher


def _deepened(heights: Map) -> Map:
    """Between two close lines a map stays high, and would be chopped into cells."""
    deepened, rows = np.empty(heights.shape, np.float32), max(_STRIP // heights.shape[1], 32)
    # A strip stays in the cache, where a whole large map would not.
    for top in range(0, len(heights), rows):
        above, strip = min(top, _VALLEY_RADIUS), heights[top : top + rows]
        blurred = smooth(heights[top - above : top + rows + _VALLEY_RADIUS], _VALLEY_RADIUS)
        hollows = np.maximum(blurred[above : above + len(strip)] - strip, 0)
        np.maximum(
            strip - _VALLEY_DEPTH * hollows, _VALLEY_FLOOR * strip, out=deepened[top : top + rows]
        )
    return deepened


def _with_crests_on(lines: Map, small: Map) -> Map:
    """Enlarge a map to the size of the `lines`, and raise those above the ridges around them."""
    heights = np.array(Image.fromarray(small).resize(lines.shape[::-1], Image.Resampling.BICUBIC))
    on_lines = np.divmod(np.flatnonzero(lines > 0), lines.shape[1])
    rows, columns = (
        ((each + 0.5) * side / large).astype(np.intp)
        for each, side, large in zip(on_lines, small.shape, lines.shape, strict=True)
    )
    tops = sliding_window_view(np.pad(small, 1), (3, 3))[rows, columns].max(axis=(1, 2), initial=0)
    # A faint line beside a strong ridge stays faint.
    raised = np.minimum(_LINE_LEAD * tops, 2 * lines[on_lines])
    heights[on_lines] = np.maximum(heights[on_lines], raised)
    return heights
