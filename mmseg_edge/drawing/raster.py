"""Drawing strokes into pixels.

Shapes: H rows by W columns.
"""

import numpy as np
from numpy.typing import NDArray

from ..crests import pixels_between
from .strokes import Strokes

MAX_LINE_WIDTH = 1000
# Agg refuses a path that touches too many pixels.
_POINTS_AT_ONCE = 50_000


def draw(strokes: Strokes, line_width: float | None = None) -> NDArray[np.uint8]:
    """(H, W) levels, 255 on 0: one pixel wide and hard, or anti-aliased at a `line_width`."""
    if line_width is not None:
        return _anti_aliased(strokes, line_width)
    starts = np.delete(np.arange(len(strokes.points)), strokes.counts.cumsum() - 1)
    places = strokes.points[:, ::-1]
    picture = np.zeros(strokes.shape, np.uint8)
    picture.put(pixels_between(places[starts], places[starts + 1], strokes.shape)[0], 255)
    return picture


def check_line_width(width: float) -> None:
    if not 0 < width <= MAX_LINE_WIDTH:
        raise ValueError(
            f"the line width must be above 0 and at most {MAX_LINE_WIDTH} pixels, not {width}"
        )


def _anti_aliased(strokes: Strokes, width: float) -> NDArray[np.uint8]:
    # These take longer to import than a photo takes to detect.
    from matplotlib.backends.backend_agg import RendererAgg
    from matplotlib.path import Path
    from matplotlib.transforms import Affine2D

    check_line_width(width)
    rows, columns = strokes.shape
    # At 72 dots an inch, a point is a pixel.
    renderer = RendererAgg(columns, rows, 72)
    pen = renderer.new_gc()
    pen.set_linewidth(width)
    pen.set_capstyle("round")
    pen.set_joinstyle("round")
    pen.set_snap(False)
    upright = Affine2D().translate(0.5, 0.5 - rows).scale(1, -1)
    codes = np.full(len(strokes.points), Path.LINETO)
    codes[strokes.counts.cumsum() - strokes.counts] = Path.MOVETO
    for start in range(0, len(codes), _POINTS_AT_ONCE):
        part = slice(start, start + _POINTS_AT_ONCE + 1)
        path = Path(strokes.points[part], np.r_[Path.MOVETO, codes[part][1:]])
        renderer.draw_path(pen, path, upright)
    return np.asarray(renderer.buffer_rgba())[..., 3].copy()
