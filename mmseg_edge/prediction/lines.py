"""Redrawing a small thin map at its photo's size, one pixel wide and on the photo's contours.

Its crests slide along their row or column onto the photo's steepest change, and are then joined.

Shapes: N points, each a row and a column.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..crests import Crests, find_crests, pixels_between
from ..ridges import Map
from .network import Photo

# Fainter ridges are the background's ripples.
_FAINTEST = 0.03
# How far a network's ridge usually is from the contour, in the small map's pixels.
_USUAL_ERROR = 0.8
# A change of this many levels, or less, is grain and attracts no line.
_GRAIN = 6
# Every point is drawn, so a ridge's flanks must give none.
_LEAST_BEND = 0.7
_POINTS_AT_ONCE = 4096


def enlarged_lines(thin: Map, soft: Map, photo: Photo) -> Map:
    """Draw the ridges of a small `thin` map, and of the `soft` one before it, for a large photo."""
    return _joined(fitted_to(photo, find_crests(thin, soft, _FAINTEST, _LEAST_BEND)))


def fitted_to(photo: Photo, crests: Crests) -> Crests:
    """The crests of a small map, on the contours of its large photo."""
    crests = crests._replace(shape=photo.shape[:2])
    zoom, across, following = crests.zoom, crests.across, crests.following
    places, doubts = (crests.places + 0.5) * zoom - 0.5, np.zeros(len(crests.places))
    photo = np.ascontiguousarray(photo)
    for start in range(0, len(places), _POINTS_AT_ONCE):
        part = slice(start, start + _POINTS_AT_ONCE)
        places[part], doubts[part] = _on_contour(photo, places[part], across[part], zoom)
    # Where the photo has no clear contour, a line keeps its course.
    slack = across * (doubts * (following != np.arange(len(places))).all(axis=0))[:, None]
    for _ in range(2):
        places += slack * (places[following].mean(axis=0) - places)
    return crests._replace(places=places)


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


def _joined(crests: Crests) -> Map:
    """Draw a straight line between each two neighbours, as strong as the fainter of them."""
    following, own = crests.following, np.arange(len(crests.places))
    pairs = np.minimum(following, own) * len(own) + np.maximum(following, own)
    first, second = np.divmod(np.unique(pairs[following != own]), len(own))
    pixels, links = pixels_between(crests.places[first], crests.places[second], crests.shape)
    strengths = np.minimum(crests.strengths[first], crests.strengths[second])
    lines = np.zeros(crests.shape, np.float32)
    np.maximum.at(lines.ravel(), pixels, strengths[links])
    return lines
