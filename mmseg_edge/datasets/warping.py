"""Moving one-pixel lines through an affine map.

Resampling them as an image breaks or doubles them. Here each pixel is a point, linked to its
neighbours: the points move, the links are drawn again, and the drawing is thinned.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from ..benchmark.pixels import unravel
from ..benchmark.thinning import survive_thinning
from ..kernels import kernel
from .strokes import Strokes

# Thinning shortens a line at an oblique cut, so the drawing reaches a little beyond the crop.
_MARGIN = 2


def warp_strokes(strokes: Strokes, matrix: NDArray[np.float64], size: tuple[int, int]) -> Strokes:
    """Warp labels, keeping their certainties.

    Args:
        strokes: The labels.
        matrix: (2, 3), takes a pixel's (x, y, 1) to its new (x, y), as in OpenCV.
        size: The rows and columns of the result.
    """
    annotators, height, width = strokes.shape
    values = strokes.certainties
    if values is None:
        values = np.ones(len(strokes.pixels), np.float32)
    starts = np.searchsorted(strokes.pixels, np.arange(annotators + 1) * height * width)
    pixels, certainties = [], []
    for annotator, own in enumerate(map(slice, starts, starts[1:])):
        points = unravel(strokes.pixels[own] - annotator * height * width, width)
        rows, columns, moved = _warp_lines(*points, values[own], matrix, size)
        pixels.append((annotator * size[0] + rows) * size[1] + columns)
        certainties.append(moved)
    values = None if strokes.certainties is None else np.concatenate(certainties)
    warped = Strokes((annotators, *size), np.concatenate(pixels), values)
    if not strokes.is_merged:
        return warped
    # A soft label is as wide as its annotators are apart: only its middle is a line.
    band = cv2.warpAffine(strokes.highest(), matrix, size[::-1], flags=cv2.INTER_NEAREST)
    return Strokes.of(np.maximum(band, warped.highest())[None], is_merged=True)


def _warp_lines(
    rows: NDArray, columns: NDArray, values: NDArray, matrix: NDArray, size: tuple[int, int]
) -> tuple[NDArray, NDArray, NDArray]:
    near = np.flatnonzero(_land_near(rows, columns, matrix, size))
    # Pixels that a line does not need, such as a staircase's corners, would enclose pinholes.
    needed = near[survive_thinning(rows[near], columns[near])]
    drawing = np.zeros((size[0] + 2 * _MARGIN, size[1] + 2 * _MARGIN), np.float32)
    _draw(rows[needed], columns[needed], values[needed], matrix, drawing)

    drawn = np.flatnonzero(drawing > 0)
    rows, columns = (each - _MARGIN for each in unravel(drawn, drawing.shape[1]))
    inside = (rows >= 0) & (rows < size[0]) & (columns >= 0) & (columns < size[1])
    kept = inside & survive_thinning(rows, columns)
    return rows[kept], columns[kept], drawing.ravel()[drawn[kept]]


@kernel
def _land_near(rows: NDArray, columns: NDArray, matrix: NDArray, size: tuple) -> NDArray:
    """Which pixels land in the drawing, or a few source pixels from it."""
    reach = _MARGIN + 1 + 3 * (abs(matrix[0, 0]) + abs(matrix[0, 1]))
    near = np.empty(len(rows), np.bool_)
    for index in range(len(rows)):
        x, y = _move(matrix, columns[index], rows[index])
        near[index] = -reach <= x < size[1] + reach and -reach <= y < size[0] + reach
    return near


@kernel
def _draw(
    rows: NDArray, columns: NDArray, values: NDArray, matrix: NDArray, drawing: NDArray
) -> None:
    """Draw the links between neighbouring pixels, which come in reading order."""
    # Wider than any image, so that no row's end touches the next row's start.
    width = 1 << 30
    keys, below = rows * width + columns, 0
    for index, key in enumerate(keys):
        while below < len(keys) and keys[below] < key + width - 1:
            below += 1
        west = index > 0 and keys[index - 1] == key - 1
        east = index + 1 < len(keys) and keys[index + 1] == key + 1
        south = False
        for other in range(below, min(below + 2, len(keys))):
            south |= keys[other] == key + width

        start = _move(matrix, columns[index], rows[index])
        # The link to itself draws a pixel that has no neighbours.
        for other in (index, index + 1, below, below + 1, below + 2):
            step = keys[other] - key if other < len(keys) else -1
            # A diagonal beside a corner pixel would enclose a hole once enlarged.
            is_diagonal = (step == width - 1 and not west) or (step == width + 1 and not east)
            if step == 0 or step == 1 or step == width or (is_diagonal and not south):
                end = _move(matrix, columns[other], rows[other])
                _draw_link(drawing, start, end, values[index], values[other])


@kernel
def _move(matrix: NDArray, x: int, y: int) -> tuple[int, int]:
    return (
        round(matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2]),
        round(matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2]),
    )


@kernel
def _draw_link(
    drawing: NDArray,
    start: tuple[int, int],
    end: tuple[int, int],
    start_value: float,
    end_value: float,
) -> None:
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy), 1)
    for step in range(steps + 1):
        x = _MARGIN + start[0] + round(dx * step / steps)
        y = _MARGIN + start[1] + round(dy * step / steps)
        if 0 <= y < drawing.shape[0] and 0 <= x < drawing.shape[1]:
            drawing[y, x] = max(drawing[y, x], start_value if 2 * step <= steps else end_value)
