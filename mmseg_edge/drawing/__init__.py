"""An edge map in, lines out: strokes, pixels and SVG.

`mmseg_edge.drawing.regions` is imported on its own, since numba is slow to load.
"""

from .raster import draw
from .strokes import Stroke, Strokes
from .svg import to_svg
from .tracing import trace

__all__ = ["Stroke", "Strokes", "draw", "to_svg", "trace"]
