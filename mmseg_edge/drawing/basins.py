"""The kernels behind regions: a map's basins, and the order in which they merge.

Shapes: H rows by W columns, R basins, and B borders between two of them.
"""

import numpy as np
from numpy.typing import NDArray

from ..kernels import kernel

# A region counts in full from this share of the image, and below it by this power of its area.
_FULL_SHARE, _SIZE_POWER = 0.02, 0.08
# Below this share, it counts only in proportion to its area.
_SLIVER = 1e-4
# A dent in a ridge is no region: a border counts at most this many times the depth beside it.
_MOST_OF_DEPTH = 3
# Levels are rounded up to this many, which single precision holds exactly.
_STEPS = 2**14


@kernel
def find_basins(heights: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """Number the (H, W) pixels by where a drop on them ends. Also give (R,) areas and floors."""
    rows, columns = heights.shape
    flat = heights.ravel()
    # A pixel holds its lowest neighbour's index or, once known, its basin's number inverted.
    basins = np.empty(rows * columns, np.int32)
    floors: list[float] = []
    for row in range(rows):
        for column in range(columns):
            here = lowest = row * columns + column
            # On level ground, drops run up and to the left.
            if column and flat[here - 1] <= flat[lowest]:
                lowest = here - 1
            if row and flat[here - columns] <= flat[lowest]:
                lowest = here - columns
            if column + 1 < columns and flat[here + 1] < flat[lowest]:
                lowest = here + 1
            if row + 1 < rows and flat[here + columns] < flat[lowest]:
                lowest = here + columns
            basins[here] = ~len(floors) if lowest == here else lowest
            if lowest == here:
                floors.append(flat[here])
    areas = np.zeros(len(floors), np.int64)
    for pixel in range(len(basins)):
        basin = basins[pixel]
        while basin >= 0:
            basin = basins[basin]
        areas[~basin] += 1
        step = np.int32(pixel)
        while step >= 0:
            basins[step], step = basin, basins[step]
    return np.invert(basins, basins).reshape(rows, columns), areas, np.array(floors)


@kernel
def find_cracks(basins: NDArray, heights: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """For each two neighbouring pixels in different basins, both numbers and the greater height."""
    rows, columns = basins.shape
    lower, higher, tops = [], [], []
    for row in range(rows):
        for column in range(columns):
            for below, beside in (
                (min(row + 1, rows - 1), column),
                (row, min(column + 1, columns - 1)),
            ):
                one, other = basins[row, column], basins[below, beside]
                if one != other:
                    lower.append(min(one, other))
                    higher.append(max(one, other))
                    tops.append(max(heights[row, column], heights[below, beside]))
    return np.array(lower), np.array(higher), np.array(tops)


@kernel
def merge_basins(
    sides: NDArray, totals: NDArray, lengths: NDArray, areas: NDArray, floors: NDArray
) -> tuple[NDArray, NDArray, NDArray]:
    """Remove the weakest border again and again. The arguments are used up.

    A border's level is its mean height, lowered beside a small or a shallow region.

    Args:
        sides: (B, 2) basins on either side of each border.
        totals: (B,) sums of the heights along each.
        lengths: (B,) how many heights those are.
        areas: (R,) in pixels.
        floors: (R,) the lowest height in each basin.

    Returns:
        For each of R - 1 merges, the basin that goes and the one that takes it in, and its level.
        Then for each border, the merge that removes it.
    """
    count, whole = len(areas), areas.sum()
    # Each region's borders as a linked list of entries, of which border b has 2b and 2b + 1.
    heads, nexts = np.full(count, -1), np.empty(2 * len(sides), np.int64)
    degrees = np.zeros(count, np.int64)
    between = {}
    for border in range(len(sides)):
        between[sides[border, 0] * count + sides[border, 1]] = border
        for side in range(2):
            region = sides[border, side]
            nexts[2 * border + side], heads[region] = heads[region], 2 * border + side
            degrees[region] += 1
    heirs, removals = np.arange(len(sides)), np.full(len(sides), -1)
    pairs, levels, done = np.empty((count - 1, 2), np.int64), np.empty(count - 1), 0
    # Each step of the level has a stack of borders, as a heap would not take linear time.
    waiting, below = list(range(len(sides))), list(range(-1, len(sides) - 1))
    tops, step = np.full(_STEPS + 1, -1), 0
    tops[0] = len(sides) - 1
    while step <= _STEPS:
        if tops[step] < 0:
            step += 1
            continue
        border, tops[step] = waiting[tops[step]], below[tops[step]]
        if heirs[border] != border or removals[border] >= 0:
            continue
        gone, stays = sides[border]
        share = min(areas[gone], areas[stays]) / whole
        mean = totals[border] / lengths[border]
        level = min(mean, _MOST_OF_DEPTH * (mean - max(floors[gone], floors[stays])))
        level *= min(share / _FULL_SHARE, 1) ** _SIZE_POWER * min(share / _SLIVER, 1)
        # Levels change as regions grow, so a border's step is only a lower bound.
        due = min(int(np.ceil(level * _STEPS)), _STEPS)
        if due > step:
            _push(border, due, tops, waiting, below)
            continue
        # Moving the shorter list keeps the work near linear.
        if degrees[gone] > degrees[stays]:
            gone, stays = stays, gone
        pairs[done, 0], pairs[done, 1] = gone, stays
        levels[done], removals[border] = step / _STEPS, done
        done += 1
        areas[stays] += areas[gone]
        floors[stays] = min(floors[stays], floors[gone])
        following = heads[gone]
        while following >= 0:
            entry, following = following, nexts[following]
            moved, side = divmod(entry, 2)
            if heirs[moved] != moved or removals[moved] >= 0:
                continue
            other = sides[moved, 1 - side]
            key = min(other, stays) * count + max(other, stays)
            if key not in between:
                between[key] = moved
                sides[moved, side] = stays
                nexts[entry], heads[stays] = heads[stays], entry
                degrees[stays] += 1
            else:
                heirs[moved] = twin = between[key]
                totals[twin] += totals[moved]
                lengths[twin] += lengths[moved]
                _push(twin, step, tops, waiting, below)
    for border in range(len(sides)):
        heir = border
        while removals[heir] < 0:
            heir = heirs[heir]
        removals[border] = removals[heir]
    return pairs, levels, removals


@kernel
def _push(border: int, step: int, tops: NDArray, waiting: list[int], below: list[int]) -> None:
    below.append(tops[step])
    tops[step] = len(waiting)
    waiting.append(border)
