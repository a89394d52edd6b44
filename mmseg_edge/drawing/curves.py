"""Smooth cubic Bézier curves through strokes, with few points.

All strokes are fitted at once. A piece whose curve strays too far is cut at its worst point, where
both halves then share one tangent. Places are complex numbers.

Shapes: N points, C curves.
"""

import numpy as np
from numpy.typing import NDArray

from ..crests import Indices, counted_off
from .strokes import Strokes

TOLERANCE = 0.5
# A tangent is the chord between the points this far before and behind.
_TANGENT_REACH = 2
# Longer pieces are cut in the middle at once, so that the work stays linear.
_LONGEST = 512


def fit_curves(strokes: Strokes) -> list[NDArray[np.complex128]]:
    """Each stroke's (C, 4) control points, as x + iy. They keep within `TOLERANCE` pixels of it."""
    if not strokes:
        return []
    line = strokes.points @ (1, 1j)
    stroke_ends = strokes.counts.cumsum() - 1
    tangents = _tangents(line, strokes.counts)
    first, last = stroke_ends - strokes.counts + 1, stroke_ends
    starts, curves = [], []
    while len(first):
        controls, worst, errors = _fit(line, tangents, first, last)
        is_good = (errors <= TOLERANCE) | (last - first == 1)
        starts.append(first[is_good])
        curves.append(controls[is_good])
        cuts = np.where(last - first > _LONGEST, (first + last) // 2, worst)[~is_good]
        first, last = np.r_[first[~is_good], cuts], np.r_[cuts, last[~is_good]]
    order = np.argsort(np.concatenate(starts))
    borders = np.searchsorted(np.concatenate(starts)[order], stroke_ends[:-1])
    return np.split(np.concatenate(curves)[order], borders)


def _tangents(line: NDArray, counts: Indices) -> NDArray:
    owners, along = counted_off(counts)
    start, steps = np.arange(len(line)) - along, counts[owners] - 1
    is_loop = line[start] == line[start + steps]
    before, behind = (
        line[start + np.where(is_loop, each % steps, each.clip(0, steps))]
        for each in (along - _TANGENT_REACH, along + _TANGENT_REACH)
    )
    return (behind - before) / np.maximum(abs(behind - before), 1e-9)


def _fit(
    line: NDArray, tangents: NDArray, first: Indices, last: Indices
) -> tuple[NDArray, Indices, NDArray]:
    """Each piece's (C, 4) curve by least squares, its worst inner point, and its error."""
    steps = last - first
    pieces, along = counted_off(steps + 1)
    borders = (steps + 1).cumsum() - steps - 1
    points = line[first[pieces] + along]
    start, stop, out, back = line[first], line[last], tangents[first], -tangents[last]

    def total(values: NDArray) -> NDArray:
        return np.add.reduceat(values, borders)

    travelled = np.r_[0, abs(np.diff(points)).cumsum()]
    travelled -= travelled[borders][pieces]
    length = np.maximum(travelled[borders + steps], 1e-9)
    t = travelled / length[pieces]
    for _ in range(2):
        early, late = 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t)
        rest = points - start[pieces] - (stop - start)[pieces] * (late + t**3)
        # The normal equations of both handles' lengths, with a slight pull towards a third.
        aa, bb = total(early * early) + 1e-3, total(late * late) + 1e-3
        ab = total(early * late) * _dot(out, back)
        a, b = (
            _dot(total(rest * weights), way) + 1e-3 * length / 3
            for weights, way in ((early, out), (late, back))
        )
        handles = np.stack([a * bb - b * ab, b * aa - a * ab]) / (aa * bb - ab * ab)
        out_handle, back_handle = handles.clip(length / 10, length) * (out, back)
        leaving, arriving = out_handle[pieces], back_handle[pieces]
        misses = rest - early * leaving - late * arriving
        speeds = 3 * (1 - t) * (1 - 3 * t) * leaving + 3 * t * (2 - 3 * t) * arriving
        speeds += 6 * t * (1 - t) * (stop - start)[pieces]
        # Each point's parameter slides a little towards the nearest place on the curve.
        slide = _dot(misses, speeds) / np.maximum(_dot(speeds, speeds), 1e-9)
        t = (t + slide.clip(-0.1, 0.1)).clip(0, 1)

    distances = abs(misses)
    errors = np.maximum.reduceat(distances, borders)
    worst = np.maximum.reduceat(along * (distances == errors[pieces]), borders)
    controls = np.stack([start, start + out_handle, stop + back_handle, stop], axis=1)
    return controls, first + worst.clip(1, steps - 1), errors


def _dot(one: NDArray, other: NDArray) -> NDArray:
    return one.real * other.real + one.imag * other.imag
