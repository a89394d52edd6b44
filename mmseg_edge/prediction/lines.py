"""Redrawing a small thin map at its photo's size, one pixel wide and on the photo's contours.

Each ridge gives a point in every row that it crosses or, where it is flat, in every column. The
points slide along their row or column onto the photo's steepest change, and are then joined.

Shapes: N points, each a row and a column.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..ridges import Map, smooth
from .network import Photo

# Fainter ridges are the background's ripples.
_FAINTEST = 0.03
# How far a network's ridge usually is from the contour, in the small map's pixels.
_USUAL_ERROR = 0.8
# A change of this many levels, or less, is grain and attracts no line.
_GRAIN = 6
# Where a line may go on, as steps along and across it. Two steps along bridge a gap.
_NEXT = np.array([(along, across) for along in (1, 2) for across in range(-along, along + 1)])
# A ridge is diagonal if it bends at least this share as much one way as the other.
_DIAGONAL = 0.7
_POINTS_AT_ONCE = 4096


class _Points(NamedTuple):
    """(N, 2) `pixels`, finer `places`, and unit steps `across` their line; (N,) `strengths`."""

    pixels: NDArray[np.intp]
    places: NDArray[np.floating]
    across: NDArray[np.intp]
    strengths: Map


def enlarged_lines(thin: Map, soft: Map, photo: Photo) -> Map:
    """Draw the ridges of a small `thin` map, and of the `soft` one before it, for a large photo."""
    points = _ridge_points(thin, soft)
    following = np.stack([_next_points(points, thin.shape, side) for side in (-1, 1)])
    zoom = np.divide(photo.shape[:2], thin.shape)
    places, doubts = (points.places + 0.5) * zoom - 0.5, np.zeros(len(points.places))
    photo = np.ascontiguousarray(photo)
    for start in range(0, len(places), _POINTS_AT_ONCE):
        part = slice(start, start + _POINTS_AT_ONCE)
        places[part], doubts[part] = _on_contour(photo, places[part], points.across[part], zoom)
    # Where the photo has no clear contour, a line keeps its course.
    slack = points.across * (doubts * (following != np.arange(len(places))).all(axis=0))[:, None]
    for _ in range(2):
        places += slack * (places[following].mean(axis=0) - places)
    return _joined(places, points.strengths, following, photo.shape[:2])


def _ridge_points(thin: Map, soft: Map) -> _Points:
    pixels: NDArray[np.intp] = np.argwhere(thin >= _FAINTEST)
    padded = np.pad(smooth(soft, 1), 1, mode="edge")

    def drop(step: NDArray[np.intp]) -> Map:
        return padded[tuple(pixels.T + 1)] - padded[tuple((pixels + step).T + 1)]

    down, right = np.eye(2, dtype=np.intp)
    bends = np.stack([drop(step) + drop(-step) for step in (down, right)])
    peaks = bends * np.stack([(drop(-step) > 0) & (drop(step) >= 0) for step in (down, right)])
    across = np.where((peaks[1] > peaks[0])[:, None], right, down)
    before, after = drop(-across), drop(across)
    # A diagonal ridge may peak in either direction, and would break if only one counted.
    is_peak = peaks.max(axis=0) > _DIAGONAL * bends.max(axis=0).clip(0)
    pixels, across = pixels[is_peak], across[is_peak]
    before, after = before[is_peak], after[is_peak]
    # The top of the parabola through the three values.
    places = pixels + across * ((before - after) / (before + after) / 2)[:, None]
    return _Points(pixels, places, across, thin[tuple(pixels.T)])


def _next_points(points: _Points, shape: tuple[int, ...], side: int) -> NDArray[np.intp]:
    """The number of each point's neighbour on one side, or its own at the end of a line."""
    own = np.arange(len(points.pixels))
    numbers = np.full(np.add(shape, 4), -1)
    numbers[tuple(points.pixels.T + 2)] = own
    best, lowest_cost = own.copy(), np.full(len(own), np.inf)
    for along, across in _NEXT:
        step = side * along * points.across[:, ::-1] + across * points.across
        other = numbers[tuple((points.pixels + step).T + 2)]
        found = np.flatnonzero(other >= 0)
        other = other[found]
        distance = np.hypot(*(points.places[other] - points.places[found]).T)
        # A strong line would sooner cross a gap than turn off into a faint one.
        cost = distance * np.maximum(points.strengths[found] / points.strengths[other], 1)
        is_better = cost < lowest_cost[found]
        best[found[is_better]], lowest_cost[found[is_better]] = other[is_better], cost[is_better]
    return best


def _on_contour(
    photo: Photo, places: NDArray, across: NDArray[np.intp], zoom: NDArray
) -> tuple[NDArray, NDArray]:
    """The places on the steepest change nearby, and how doubtful each is, from 0 to 1/2."""
    error = _USUAL_ERROR * zoom.max()
    reach, gap = math.ceil(2.5 * error), max(round(error / 6), 1)
    offsets = np.arange(-reach, reach + 1, dtype=np.float32)
    centres = np.rint(places).astype(np.intp)
    steps = np.arange(-reach - gap, reach + gap + 1)
    rows, columns = (
        (centres[:, [axis]] + across[:, [axis]] * steps).clip(0, photo.shape[axis] - 1)
        for axis in (0, 1)
    )
    colours = photo.reshape(-1, 3).take(rows * photo.shape[1] + columns, axis=0).astype(np.float32)
    change = colours[:, 2 * gap :] - colours[:, : -2 * gap]
    weights = np.square(np.einsum("nsc,nsc->ns", change, change)) + (3 * _GRAIN**2) ** 2
    weights *= np.exp(-0.5 * (offsets / np.float32(error)) ** 2)
    weights /= weights.sum(axis=1, keepdims=True)
    shift = weights @ offsets
    spread = (weights @ offsets**2 - shift**2).clip(0) / error**2
    return np.where(across, centres + shift[:, None], places), np.minimum(spread, 0.5)


def _joined(
    places: NDArray, strengths: Map, following: NDArray[np.intp], shape: tuple[int, ...]
) -> Map:
    """Draw a straight line between each two neighbours, as strong as the fainter of them."""
    own = np.arange(len(places))
    pairs = np.minimum(following, own) * len(own) + np.maximum(following, own)
    first, second = np.divmod(np.unique(pairs[following != own]), len(own))
    ends = np.rint(places).astype(np.intp).clip(0, np.subtract(shape, 1))
    spans = ends[second] - ends[first]
    counts = np.abs(spans).max(axis=1, initial=0) + 1
    steps = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    rows, columns = (
        np.repeat(start, counts)
        + np.floor(steps * np.repeat(span / np.maximum(counts - 1, 1), counts) + 0.5).astype(int)
        for start, span in zip(ends[first].T, spans.T, strict=True)
    )
    lines = np.zeros(shape, np.float32)
    values = np.repeat(np.minimum(strengths[first], strengths[second]), counts)
    np.maximum.at(lines.ravel(), rows * shape[1] + columns, values)
    return lines
