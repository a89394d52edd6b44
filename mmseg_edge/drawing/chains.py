"""Many polylines in one array: finding them, extending them and smoothing them.

Places are complex numbers. Shapes: N points, E ends.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..crests import Indices, counted_off

# An end's heading is that of this many of its last steps.
_RUN_UP = 4


class Chains(NamedTuple):
    """Their points' numbers or places, end to end, and their counts. A loop repeats its first."""

    points: NDArray
    counts: Indices

    @property
    def first(self) -> Indices:
        return self.counts.cumsum() - self.counts

    @property
    def last(self) -> Indices:
        return self.counts.cumsum() - 1

    def only(self, chosen: NDArray[np.bool_]) -> "Chains":
        return Chains(self.points[chosen.repeat(self.counts)], self.counts[chosen])

    def ends(self, places: NDArray) -> tuple[Indices, NDArray]:
        """The (E,) indices of the open chains' ends, and their headings by each entry's place."""
        first, last, run_up = self.first, self.last, np.minimum(self.counts - 1, _RUN_UP)
        is_open = np.tile(self.points[first] != self.points[last], 2)
        ends, behind = np.r_[first, last][is_open], np.r_[first + run_up, last - run_up][is_open]
        headings = places[ends] - places[behind]
        return ends, headings / np.maximum(abs(headings), 1e-9)

    def extended(self, ends: Indices, points: NDArray) -> "Chains":
        """With a further point at each of these ends."""
        owners = np.searchsorted(self.last, ends)
        # Where one chain stops and the next starts, the first one's point must go in first.
        order, at = np.argsort(ends), ends + (ends == self.last[owners])
        counts = self.counts + np.bincount(owners, minlength=len(self.counts))
        return Chains(np.insert(self.points, at[order], points[order]), counts)


def walk(links: Indices) -> Chains:
    """Follow (2, N) mutual links, which are -1 where there is none."""
    degrees = (links >= 0).sum(axis=0)
    # From one of a point's links, their sum gives the other.
    sums, firsts = links.sum(axis=0).tolist(), links.max(axis=0).tolist()
    is_new = [True] * len(sums)
    points: list[int] = []
    stops = []
    # The ends come first. What is left after them are loops.
    for start in np.r_[np.flatnonzero(degrees == 1), np.flatnonzero(degrees == 2)].tolist():
        if is_new[start]:
            points.append(start)
            is_new[start], before, here = False, start, firsts[start]
            while here >= 0:
                points.append(here)
                if here == start:
                    break
                is_new[here], before, here = False, here, sums[here] - before
            stops.append(len(points))
    return Chains(np.array(points, np.intp), np.diff(np.array([0, *stops])))


def smoothed(lines: Chains, spacing: float) -> Chains:
    """Smooth, with points about a pixel apart. Each depends only on those near it."""
    # Halving the spacing in stages rounds off a small map's kinks, at any zoom.
    for stage in range(max(math.ceil(math.log2(spacing)), 0) + 1):
        lines = _subdivided(lines, max(spacing / 2**stage, 1))
        points, first, last = lines.points, lines.first, lines.last
        before, after = np.arange(len(points)) - 1, np.arange(len(points)) + 1
        is_loop = points[first] == points[last]
        for ends in first, last:
            before[ends] = np.where(is_loop, last - 1, ends)
            after[ends] = np.where(is_loop, first + 1, ends)
        lines = lines._replace(points=(points[before] + points[after] + 2 * points) / 4)
    return lines


def _subdivided(lines: Chains, spacing: float) -> Chains:
    steps = np.roll(lines.points, -1) - lines.points
    steps[lines.last] = 0
    parts = np.rint(abs(steps) / spacing).astype(np.intp).clip(1)
    starts, along = counted_off(parts)
    points = lines.points[starts] + (steps / parts)[starts] * along
    return Chains(points, np.add.reduceat(parts, lines.first))
