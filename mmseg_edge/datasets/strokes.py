"""Moving one-pixel lines through an affine map.

Resampling them as an image breaks or doubles them. Here each pixel is a point, linked to its
neighbours: the points move, the links are drawn again, and the drawing is thinned.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..benchmark import thin

# Thinning shortens a line at an oblique cut, so the drawing reaches a little beyond the crop.
_MARGIN = 2


def warp_strokes(
    values: NDArray[np.float32], matrix: NDArray[np.float64], shape: tuple[int, int]
) -> NDArray[np.float32]:
    """Warp an (H, W) map whose positive pixels form thin lines, keeping their values.

    Args:
        values: Each line pixel's value, and 0 elsewhere.
        matrix: (2, 3), takes a pixel's (x, y, 1) to its new (x, y), as in OpenCV.
        shape: The rows and columns of the result.
    """
    height, width = np.add(shape, 2 * _MARGIN)
    drawing = np.zeros((height, width), np.float32)
    shifted = matrix + np.array([0, 0, _MARGIN])
    # Only the part of the map that lands in the drawing matters.
    corners = np.array([[0, width, 0, width], [0, 0, height, height]]) - shifted[:, 2:]
    sources = np.linalg.solve(shifted[:, :2], corners)
    left, top = np.maximum(sources.min(axis=1) - _MARGIN, 0).astype(int)
    right, bottom = np.maximum(sources.max(axis=1) + _MARGIN + 1, 0).astype(int)
    values = values[top:bottom, left:right]
    shifted[:, 2] += shifted[:, :2] @ (left, top)
    # Pixels that a line does not need, such as a staircase's corners, would enclose pinholes.
    lines = thin(values > 0)
    _draw(values * lines, np.flatnonzero(lines), shifted, drawing)
    drawing *= thin(drawing > 0)
    return drawing[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]


@njit(cache=True, nogil=True)
def _draw(values: NDArray, pixels: NDArray, matrix: NDArray, drawing: NDArray) -> None:
    height, width = values.shape
    for pixel in pixels:
        y, x = divmod(pixel, width)
        start = _move(matrix, x, y)
        # The first link, to itself, draws a pixel that has no neighbours.
        for dx, dy in ((0, 0), (1, 0), (0, 1), (1, 1), (-1, 1)):
            if y + dy == height or not 0 <= x + dx < width or values[y + dy, x + dx] <= 0:
                continue
            # A diagonal beside a corner pixel would enclose a hole once enlarged.
            if dx and dy and (values[y, x + dx] > 0 or values[y + dy, x] > 0):
                continue
            end = _move(matrix, x + dx, y + dy)
            _draw_link(drawing, start, end, values[y, x], values[y + dy, x + dx])


@njit(cache=True, nogil=True)
def _move(matrix: NDArray, x: int, y: int) -> tuple[int, int]:
    return (
        round(matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2]),
        round(matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2]),
    )


@njit(cache=True, nogil=True)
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
        x, y = start[0] + round(dx * step / steps), start[1] + round(dy * step / steps)
        if 0 <= y < drawing.shape[0] and 0 <= x < drawing.shape[1]:
            drawing[y, x] = max(drawing[y, x], start_value if 2 * step <= steps else end_value)
