"""Guo and Hall's thinning, as MATLAB's bwmorph(mask, 'thin', Inf) does it."""

import numpy as np
from numpy.typing import NDArray

from ..kernels import kernel
from .pixels import rows_and_columns


def _removal_tables() -> NDArray[np.bool_]:
    """For both sub-iterations, which of the 256 neighbourhoods lose their centre.

    Bit 0 is the eastern neighbour, and the bits go round counter-clockwise.
    """
    ring = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(bool)
    sides, corners = ring[0::2], ring[1::2]
    next_sides = np.roll(sides, -1, axis=0)
    crossings = (~sides & (corners | next_sides)).sum(0)
    neighbours = np.minimum((sides | corners).sum(0), (corners | next_sides).sum(0))
    removable = (crossings == 1) & (neighbours >= 2) & (neighbours <= 3)
    first_spares = (ring[1] | ring[2] | ~ring[7]) & ring[0]
    second_spares = (ring[5] | ring[6] | ~ring[3]) & ring[4]
    return np.stack([removable & ~first_spares, removable & ~second_spares])


_REMOVES = _removal_tables()
# A pixel that is on holds 1, plus the number of sub-iterations that must still look at it.
_SETTLED, _UNSEEN = 1, 3


def thin(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Thin an (H, W) mask to lines one pixel wide, keeping its connections and holes.

    >>> thin(np.ones((3, 5), bool)).astype(int)
    array([[0, 0, 0, 0, 0],
           [0, 1, 1, 1, 0],
           [0, 0, 0, 0, 0]])
    """
    rows, columns = rows_and_columns(mask)
    thinned = np.zeros(mask.shape, bool)
    thinned[rows, columns] = survive_thinning(rows, columns)
    return thinned


def survive_thinning(rows: NDArray, columns: NDArray) -> NDArray[np.bool_]:
    """Which of N distinct pixels remain when their mask is thinned."""
    if len(rows) == 0:
        return np.zeros(0, bool)
    return thin_prefixes(rows - rows.min(), columns - columns.min(), np.array([len(rows)]))[0]


@kernel
def thin_prefixes(rows: NDArray, columns: NDArray, lengths: NDArray) -> NDArray[np.bool_]:
    """Thin, for each of T `lengths`, the mask made of that many of the N distinct pixels.

    Returns (T, N): which pixels remain.
    """
    remains = np.zeros((len(lengths), len(rows)), np.bool_)
    if len(rows) == 0:
        return remains
    width = columns.max() + 3
    pixels = (rows + 1) * width + columns + 1
    canvas = np.zeros((rows.max() + 3) * width, np.uint8)
    for step, length in enumerate(lengths):
        _thin_canvas(canvas, pixels[:length], width)
        for index in range(length):
            remains[step, index] = canvas[pixels[index]] != 0
            canvas[pixels[index]] = 0
    return remains


@kernel
def _thin_canvas(canvas: NDArray, pixels: NDArray, width: int) -> None:
    """Draw the pixels and thin them, looking again only where a neighbour has gone."""
    ring = (1, 1 - width, -width, -1 - width, -1, width - 1, width, width + 1)
    queue, queued = pixels.copy(), len(pixels)
    doomed = np.empty_like(queue)
    for pixel in pixels:
        canvas[pixel] = _UNSEEN
    sub_iteration = 0
    while queued:
        kept = removed = 0
        for pixel in queue[:queued]:
            neighbourhood = 0
            for bit in range(8):
                neighbourhood |= (canvas[pixel + ring[bit]] != 0) << bit
            if _REMOVES[sub_iteration, neighbourhood]:
                doomed[removed] = pixel
                removed += 1
                continue
            canvas[pixel] -= 1
            if canvas[pixel] != _SETTLED:
                queue[kept] = pixel
                kept += 1
        for pixel in doomed[:removed]:
            canvas[pixel] = 0
        for pixel in doomed[:removed]:
            for offset in ring:
                if canvas[pixel + offset] == _SETTLED:
                    queue[kept] = pixel + offset
                    kept += 1
                if canvas[pixel + offset]:
                    canvas[pixel + offset] = _UNSEEN
        queued, sub_iteration = kept, 1 - sub_iteration
