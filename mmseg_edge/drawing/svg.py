"""Strokes as an SVG drawing, in an order that suits a pen plotter.

Shapes: S strokes.
"""

import numpy as np
from numpy.typing import NDArray

from .curves import fit_splines
from .raster import check_line_width
from .strokes import Strokes

# The pen does a band of this many strokes at a time, so that ordering takes linear time.
_BAND = 2000


def to_svg(strokes: Strokes, line_width: float | None = None) -> str:
    """A document with an open black path for each stroke. Its units are the image's pixels."""
    check_line_width(line_width := 1 if line_width is None else line_width)
    splines = fit_splines(strokes)
    ends = np.array([each[[0, -1]] for each in splines], complex).reshape(-1, 2)
    height, width = strokes.shape
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">',
        f'<g fill="none" stroke="#000" stroke-width="{line_width:g}" stroke-linecap="round" '
        'stroke-linejoin="round">',
        *(_path(splines[number][::way]) for number, way in _pen_order(ends)),
        "</g>",
        "</svg>\n",
    ]
    return "\n".join(lines)


def _path(controls: NDArray) -> str:
    """`T` mirrors the last control point in the joint, so only the joints are written."""
    # A pixel's centre is half a unit from its corner. Rounding the joints would add up its errors.
    controls = ((controls + (0.5 + 0.5j)) * 50).round() / 50
    points = np.r_[controls[:2], (controls[1:-2] + controls[2:-1]) / 2, controls[-1]]
    template = '<path d="M%.2f,%.2f Q%.2f,%.2f %.2f,%.2f' + " T%.2f,%.2f" * (len(points) - 3)
    return template % tuple(points.view(float).tolist()) + '"/>'


def _pen_order(ends: NDArray) -> list[tuple[int, int]]:
    """From (S, 2) ends, each stroke's number and direction, 1 or -1. The nearest end comes next."""
    from_the_top, pen, order = np.argsort(ends.imag.sum(axis=1)), 0j, []
    for start in range(0, len(ends), _BAND):
        band = from_the_top[start : start + _BAND]
        waiting = ends[band]
        for _ in band:
            nearest, side = divmod(int(abs(waiting - pen).argmin()), 2)
            order.append((band[nearest], 1 - 2 * side))
            pen, waiting[nearest] = waiting[nearest, 1 - side], np.inf
    return order
