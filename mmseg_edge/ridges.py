"""Non-maximum suppression in NumPy, for the scorer and the predictor.

`ops.nms` is its twin in PyTorch, which has a gradient and exports to ONNX. numba would take longer
to import than this takes on a hundred images.

Shapes: H rows by W columns.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Map = NDArray[np.float32]

# What a near tie keeps of its strength; see `thin_out`.
NEAR_TIE = 0.125
_FADED_BORDER = 5


def as_strengths(values: ArrayLike) -> Map:
    """Check an (H, W) map of any size in memory."""
    strengths = np.asarray(values, np.float32)
    if strengths.ndim != 2 or not (strengths.size and 0 <= strengths.min() <= strengths.max() <= 1):
        raise ValueError("an edge map must be (H, W) strengths from 0 to 1")
    return strengths


def thin_out(strength: Map, radius: int = 1, smooths: bool = True, offset: float = 0.0) -> Map:
    """Zero the pixels of an (H, W) map that are not on a ridge.

    Args:
        strength: Edge strengths in [0, 1].
        radius: How many pixels to look on either side along the edge's normal.
        smooths: Give the smoothed values, and fade the border, as the benchmark does.
        offset: How much background a calibration took off. Ties are judged to 1%, so a pixel may
            lose only for lack of that. It is then dimmed, not dropped.
    """
    smoothed = smooth(strength, 1)
    lead = np.float32(1.01) * smoothed - rivals(smoothed, radius)
    kept = (lead >= 0).astype(np.float32)
    if offset:
        np.maximum(kept, (lead >= -0.01 * offset) * np.float32(NEAR_TIE), out=kept)
    return fade_border(kept * smoothed) if smooths else kept * strength


def smooth(strength: Map, radius: int) -> Map:
    """Blur with a triangle filter, which is a box filter twice, mirroring the border."""
    padded = np.pad(strength, radius, mode="symmetric")
    # One long row is several times faster. What runs into the next row is padding.
    total, width = padded.ravel(), padded.shape[1]
    for step in 1, 1, width, width:
        length = len(total) - radius * step
        box = total[:length] + total[step : step + length]
        for shift in range(2 * step, (radius + 1) * step, step):
            box += total[shift : shift + length]
        total = box
    rows = np.ndarray(
        strength.shape, total.dtype, total, strides=(padded[0].nbytes, total.itemsize)
    )
    return rows * np.float32((radius + 1) ** -4)


def rivals(strength: Map, radius: int) -> Map:
    """The highest value within `radius` of each pixel, across its edge."""
    height, width = strength.shape
    if min(height, width) == 1:
        # Differences need two pixels.
        doubled = np.broadcast_to(strength, (max(height, 2), max(width, 2)))
        return rivals(doubled, radius)[:height, :width]
    across, down = _normals(strength)
    padded = np.pad(strength, radius, mode="edge")
    values, stride = padded.ravel(), padded.shape[1]
    centres = np.arange(len(values)).reshape(padded.shape)[radius:-radius, radius:-radius]
    next_row = (down >= 0) * (2 * stride) - stride
    down = np.abs(down)

    highest = np.zeros_like(strength)
    for distance in range(1, radius + 1):
        x, y, corner = distance * across, distance * down, 0
        if distance > 1:
            columns, rows = (np.minimum(np.floor(each), distance - 1) for each in (x, y))
            x, y, corner = x - columns, y - rows, columns.astype(int) + rows.astype(int) * next_row
        for step, side in (np.add, 1), (np.subtract, -1):
            near = step(centres, corner)
            upper = _between(values.take(near), values.take(near + side), x)
            far = step(near, next_row, out=near)
            lower = _between(values.take(far), values.take(far + side), x)
            np.maximum(highest, _between(upper, lower, y), out=highest)
    return highest


def fade_border(strength: Map) -> Map:
    """Fade a map out towards its border, in place."""
    border = min(max(min(strength.shape) // 2, 1), _FADED_BORDER)
    for side in strength, strength[::-1], strength.T, strength.T[::-1]:
        side[:border] *= np.arange(border, dtype=np.float32)[:, None] / border
    return strength


def _normals(strength: Map) -> tuple[Map, Map]:
    """The benchmark's unit normals, as (x, y) with x never negative."""
    blurred = smooth(strength, 4)
    dy, dx = np.gradient(blurred)
    dyy, dxy = np.gradient(dy)
    x = np.gradient(dx, axis=1) + np.float32(1e-5)
    # A sign of 0 would leave exactly horizontal edges thick, so dxy = 0 counts as negative.
    y = dyy * (1 - 2 * ((dxy > 0) ^ (x < 0)).astype(np.float32))
    length = np.sqrt(x * x + y * y) + np.float32(1e-30)
    return np.abs(x) / length, y / length


def _between(start: Map, end: Map, share: Map) -> Map:
    end -= start
    end *= share
    end += start
    return end
