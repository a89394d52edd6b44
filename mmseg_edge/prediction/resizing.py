"""Resizing photos and maps.

Shapes: H rows by W columns.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..ridges import Map
from ..threads import in_threads
from .network import Photo
from .sizes import Shape

_BAND = 64


def resize_photo(photo: Any, shape: Shape, library: Any = np) -> Any:
    """OpenCV's bilinear resize of (H, W, 3) 8-bit pixels, in NumPy or, for export, in torch.

    It is exact, with 11-bit weights, because an error of one level shows in the map.
    """

    def whole(values: Any) -> Any:
        return library.asarray(values, dtype=library.int32)

    left, right, rightwards = _neighbours(photo.shape[1], shape[1], library)
    above, below, downwards = _neighbours(photo.shape[0], shape[0], library)
    across, down = (whole((2048 * each).round())[:, None] for each in (rightwards, downwards))

    def band(rows: slice) -> Any:
        upper, lower = (
            (whole(each[:, left]) * (2048 - across) + whole(each[:, right]) * across) // 16
            for each in (photo[above[rows]], photo[below[rows]])
        )
        weights = down[rows][:, None]
        levels = (upper * (2048 - weights) // 65536 + lower * weights // 65536 + 2) // 4
        return library.asarray(levels, dtype=library.uint8)

    return _in_bands(band, shape[0]) if library is np else band(slice(None))


def shrink_photo(photo: Photo, shape: Shape) -> Photo:
    """Resize to under half the size, with every pixel taking part."""
    # As one grey plane, Pillow reads the large photo where it lies.
    plane = Image.fromarray(photo.reshape(len(photo), -1))

    def band(rows: slice) -> NDArray:
        top, bottom = (row * plane.height / shape[0] for row in (rows.start, rows.stop))
        size, box = (plane.width, rows.stop - rows.start), (0, top, plane.width, bottom)
        return np.asarray(plane.resize(size, Image.Resampling.HAMMING, box))

    wide = Image.fromarray(_in_bands(band, shape[0]).reshape(shape[0], -1, 3))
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


def _in_bands(band: Callable[[slice], NDArray], height: int) -> NDArray:
    """Make a photo a few rows at a time, which takes little memory and uses all cores."""
    bands = (slice(top, min(top + _BAND, height)) for top in range(0, height, _BAND))
    return np.vstack(list(in_threads(band, bands, workers=None)))


def _neighbours(old: Any, new: Any, library: Any) -> tuple[Any, Any, Any]:
    """For each new pixel, the old ones on either side, and the second's share."""
    exact = (library.arange(new, dtype=library.float64) + 0.5) * old / new - 0.5
    places = library.asarray(exact, dtype=library.float32)
    floor = library.floor(places)
    before = library.asarray(floor, dtype=library.int64)
    return before + (before < 0), before + (before < old - 1), places - floor
