"""A hierarchy of closed regions from a soft map: an ultrametric contour map.

The map's watershed gives small basins. The two with the weakest border, on average, merge again and
again, as in gPb-owt-ucm (Arbeláez, Maire, Fowlkes and Malik, TPAMI 2011).

Shapes: H rows by W columns.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from ..ridges import Map
from .basins import find_basins, find_cracks, merge_basins
from .tracing import check_threshold

# Below this, a map is background, and counts as level.
_FLOOR = np.float32(0.03)
# Enough for a line to top its ridge, though it lies a little beside the crest.
_LINE_LEAD = np.float32(1.08)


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
        self.threshold, heights = threshold, np.asarray(soft, np.float32)
        if heights.ndim != 2 or not (heights.size and 0 <= heights.min() <= heights.max() <= 1):
            raise ValueError("regions need an (H, W) map of strengths from 0 to 1")
        if lines is not None:
            enlarged = Image.fromarray(heights).resize(lines.shape[::-1], Image.Resampling.BICUBIC)
            heights = np.maximum(np.asarray(enlarged), _LINE_LEAD * np.asarray(lines))
        heights = np.clip(heights, _FLOOR, 1, order="C")
        self._basins, self._areas = find_basins(heights)
        lower, higher, tops = find_cracks(self._basins, heights)
        self._keys, borders = np.unique(self._key(lower, higher), return_inverse=True)
        self._merges, self._levels, self._removals = merge_basins(
            np.stack(np.divmod(self._keys, len(self._areas)), axis=1),
            np.bincount(borders, tops).astype(float),
            np.bincount(borders),
            self._areas.copy(),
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
