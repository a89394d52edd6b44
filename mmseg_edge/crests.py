"""The crests of an edge map's ridges, as points between the pixels that know their neighbours.

Each ridge gives a point in every row that it crosses or, where it is flat, in every column.

Shapes: N points, each a row and a column.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .ridges import Map, smooth

Indices = NDArray[np.intp]

# Where a line may go on, as steps along and across it. Two steps along bridge a gap.
_NEXT = np.array([(along, across) for along in (1, 2) for across in range(-along, along + 1)])


class Crests(NamedTuple):
    """The points of a map, which may be smaller than its image.

    Attributes:
        pixels: (N, 2) in the map, whose size is `grid`.
        places: (N, 2) finer positions in the image, whose size is `shape`.
        across: (N, 2) unit steps across each point's line.
        strengths: (N,) heights.
        following: (2, N) numbers of the neighbours on both sides, or its own at a line's end.
    """

    pixels: Indices
    places: NDArray[np.floating]
    across: Indices
    strengths: Map
    following: Indices
    grid: tuple[int, ...]
    shape: tuple[int, ...]

    @property
    def zoom(self) -> NDArray[np.floating]:
        """How many of the image's rows and columns a pixel of the map spans."""
        return np.divide(self.shape, self.grid)


def find_crests(strengths: Map, soft: Map, faintest: float, least_bend: float = 0.3) -> Crests:
    """The crests of a `soft` map, wherever the `strengths`, such as its thin map, reach `faintest`.

    A ridge may peak in the row or in the column, and a diagonal one would break if only its
    sharper bend counted. So the other counts too, from the share `least_bend` of that.
    """
    pixels: Indices = np.stack(np.divmod(np.flatnonzero(strengths >= faintest), soft.shape[1]), 1)
    padded = np.pad(smooth(soft, 1), 1, mode="edge")
    centres, steps = (pixels + 1) @ (padded.shape[1], 1), np.array([[padded.shape[1]], [1]])
    # How far the map falls on either side, down the column and along the row.
    before, after = (padded.take(centres) - padded.take(centres + each) for each in (-steps, steps))
    bends = before + after
    peaks = bends * ((before > 0) & (after >= 0))
    kept = np.flatnonzero(peaks.max(axis=0) > least_bend * bends.max(axis=0).clip(0))
    axis = (peaks[1] > peaks[0]).astype(np.intp)[kept]
    pixels, across = pixels[kept], np.eye(2, dtype=np.intp)[axis]
    # The top of the parabola through the three values.
    places = pixels + across * ((before - after)[axis, kept] / bends[axis, kept] / 2)[:, None]
    alone = np.tile(np.arange(len(pixels)), (2, 1))
    strengths = np.asarray(strengths)[tuple(pixels.T)]
    crests = Crests(pixels, places, across, strengths, alone, soft.shape, soft.shape)
    return crests._replace(following=_neighbours(crests))


def _neighbours(crests: Crests) -> Indices:
    numbers = np.full([side + 4 for side in crests.grid], -1, np.int32)
    strides = numbers.shape[1], 1
    centres, sideways = (crests.pixels + 2) @ strides, crests.across @ strides
    numbers.put(centres, crests.following[0])
    places, strengths = as_complex(crests.places), crests.strengths
    following = crests.following.copy()
    for best, ahead in zip(following, np.outer([-1, 1], sum(strides) - sideways), strict=True):
        lowest_cost = np.full(len(best), np.inf)
        for along, across in _NEXT:
            other = numbers.take(centres + along * ahead + across * sideways)
            found = np.flatnonzero(other >= 0)
            other = other[found]
            # A strong line would sooner cross a gap than turn off into a faint one.
            cost = abs(places[other] - places[found])
            cost *= np.maximum(strengths[found] / strengths[other], 1)
            is_better = cost < lowest_cost[found]
            found = found[is_better]
            best[found], lowest_cost[found] = other[is_better], cost[is_better]
    return following


def pixels_between(
    starts: NDArray, stops: NDArray, shape: tuple[int, ...]
) -> tuple[Indices, Indices]:
    """The flat indices of straight lines between (N, 2) places, and each one's line.

    >>> pixels_between(np.array([[0, 0]]), np.array([[0.2, 2.1]]), (3, 3))
    (array([0, 1, 2]), array([0, 0, 0]))
    """
    starts, stops = (
        np.rint(each).astype(np.intp).clip(0, np.subtract(shape, 1)) for each in (starts, stops)
    )
    spans = np.abs(stops - starts).max(axis=1, initial=0)
    lines, steps = counted_off(spans + 1)
    slopes = (stops - starts) / np.maximum(spans, 1)[:, None]
    pixels = starts[lines] + np.floor(steps[:, None] * slopes[lines] + 0.5).astype(np.intp)
    return pixels @ (shape[1], 1), lines


def as_complex(places: NDArray) -> NDArray[np.complex128]:
    """(N, 2) places as N complex numbers, of which lengths and angles are quick to take."""
    return places[:, 0] + 1j * places[:, 1]


def counted_off(counts: Indices) -> tuple[Indices, Indices]:
    """For the members of groups of these sizes, their group and their place in it.

    >>> counted_off(np.array([2, 3]))
    (array([0, 0, 1, 1, 1]), array([0, 1, 0, 1, 2]))
    """
    groups = np.repeat(np.arange(len(counts)), counts)
    return groups, np.arange(len(groups)) - (counts.cumsum() - counts)[groups]
