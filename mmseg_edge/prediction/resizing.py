"""Resizing photos and maps.

Shapes: H rows by W columns.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..ridges import Map
from ..threads import in_threads
from .network import Photo
from .sizes import Shape

# How many of its rows a thread makes of a shrunk photo at a time.
_BAND = 64


def resize_photo(photo: Any, shape: Shape, library: Any = np) -> Any:
    """OpenCV's bilinear resize of (H, W, 3) 8-bit pixels, in NumPy or, for export, in torch.

    It is exact, with 11-bit weights, because an error of one level shows in the map.
    """

    def whole(values: Any) -> Any:
        return library.asarray(values, dtype=library.int32)

    left, right, share = _neighbours(photo.shape[1], shape[1], library)
    weights = whole((2048 * share).round())[:, None]
    rows = (whole(photo[:, left]) * (2048 - weights) + whole(photo[:, right]) * weights) // 16
    above, below, share = _neighbours(photo.shape[0], shape[0], library)
    weights = whole((2048 * share).round())[:, None, None]
    levels = (rows[above] * (2048 - weights) // 65536 + rows[below] * weights // 65536 + 2) // 4
    return library.asarray(levels, dtype=library.uint8)


def shrink_photo(photo: Photo, shape: Shape) -> Photo:
    """Resize to under half the size, with every pixel taking part."""
    # As one grey plane, Pillow reads the large photo where it lies.
    plane = Image.fromarray(photo.reshape(len(photo), -1))

    def band(rows: tuple[int, int]) -> NDArray:
        top, bottom = (row * plane.height / shape[0] for row in rows)
        size, box = (plane.width, rows[1] - rows[0]), (0, top, plane.width, bottom)
        return np.asarray(plane.resize(size, Image.Resampling.HAMMING, box))

    bands = pairwise([*range(0, shape[0], _BAND), shape[0]])
    rows = np.vstack(list(in_threads(band, bands, workers=None)))
    wide = Image.fromarray(rows.reshape(shape[0], -1, 3))
    return np.asarray(wide.resize(shape[::-1], Image.Resampling.HAMMING))


def resize_map(values: Map, shape: Shape) -> Map:
    """PyTorch's bilinear resize of an (H, W) map."""
    for axis in 1, 0:
        if values.shape[axis] != shape[axis]:
            before, after, share = _neighbours(values.shape[axis], shape[axis], np)
            start, values = values.take(before, axis), values.take(after, axis)
            values -= start
            values *= share if axis else share[:, None]
            values += start
    return values


def _neighbours(old: Any, new: Any, library: Any) -> tuple[Any, Any, Any]:
    """For each new pixel, the old ones on either side, and the second's share."""
    exact = (library.arange(new, dtype=library.float64) + 0.5) * old / new - 0.5
    places = library.asarray(exact, dtype=library.float32)
    floor = library.floor(places)
    before = library.asarray(floor, dtype=library.int64)
    return before + (before < 0), before + (before < old - 1), places - floor
