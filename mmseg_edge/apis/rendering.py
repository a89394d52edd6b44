"""From a prediction to the picture or file that is saved."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..drawing import Strokes, draw, to_svg, trace
from ..drawing.raster import check_line_width
from ..drawing.tracing import check_threshold
from ..io import naming
from ..io.edge_maps import png_file
from ..io.region_files import ucm2_file
from ..io.seals import sealed_png, sealed_svg
from ..io.source_marks import source_note
from ..prediction import Prediction
from ..prediction.network import Photo

if TYPE_CHECKING:
    from ..drawing.regions import Regions

Kind = Literal["thin", "soft", "binary", "overlay", "svg", "regions", "hierarchy"]
_STROKES = "binary", "overlay", "svg"
# The kinds of output to which each setting applies.
_SETTINGS = {
    "threshold": (*_STROKES, "regions"),
    "line_width": _STROKES,
    "count": ("regions",),
    "dark": ("thin", "soft", "binary", "svg"),
    "bits": ("thin", "soft", "binary", "regions"),
}
_OVERLAY_COLOUR = (0, 255, 0)
_STRIP = 32


def strokes_of(prediction: Prediction, threshold: float | None = None) -> Strokes:
    """At the model's own threshold, unless another is given."""
    threshold = prediction.threshold if threshold is None else threshold
    return trace(prediction.crests(threshold), threshold)


def regions_of(prediction: Prediction) -> "Regions":
    """The hierarchy, with a large photo's borders on its own contours."""
    from ..drawing.regions import Regions

    lines = prediction.thin() if prediction.working else None
    return Regions(prediction.broad(), prediction.threshold, lines)


@dataclass(frozen=True)
class Rendering:
    """What to save for each image.

    Attributes:
        kind: The "thin" map or the "soft" one; strokes as a "binary" picture, an "overlay" or an
            "svg"; numbered "regions", or their whole "hierarchy".
        threshold: For strokes, in place of the model's own. For regions, where to cut.
        dark: Draw dark edges on white.
        bits: 8 or 16.
        line_width: Draw strokes anti-aliased, this many pixels wide.
        count: How many regions to give.
    """

    kind: Kind = "thin"
    threshold: float | None = None
    dark: bool = False
    bits: int = 8
    line_width: float | None = None
    count: int | None = None

    def __post_init__(self) -> None:
        for name, kinds in _SETTINGS.items():
            if getattr(self, name) != getattr(Rendering, name) and self.kind not in kinds:
                flags = [f"--{each}".replace("--thin", "the thin map") for each in kinds]
                flags += ["--line-width"] * ("binary" in kinds and name != "line_width")
                raise ValueError(f"--{name.replace('_', '-')} goes with {' or '.join(flags)}")
        if self.threshold is not None:
            with naming("--threshold"):
                check_threshold(self.threshold)
        if self.line_width is not None:
            check_line_width(self.line_width)
        if self.count is not None and (self.threshold is not None or not 0 < self.count < 2**16):
            raise ValueError("--count is from 1 to 65,535, and takes the place of --threshold")

    @property
    def suffix(self) -> str:
        return {"svg": ".svg", "hierarchy": ".mat"}.get(self.kind, ".png")

    @property
    def suits_video(self) -> bool:
        """Whether a video file can hold its pictures."""
        return self.kind in ("thin", "soft", "binary", "overlay") and self.bits == 8

    def file(self, prediction: Prediction, photo: Photo, mark: str) -> bytes:
        """The contents of the file, which records the `mark` of its source."""
        if self.kind == "svg":
            drawing = to_svg(strokes_of(prediction, self.threshold), self.line_width)
            return sealed_svg(drawing, source_note(mark))
        if self.kind == "hierarchy":
            return ucm2_file(regions_of(prediction).ucm2(), source_note(mark))
        is_thin = self.kind in ("thin", "binary") and self.line_width is None
        picture = self.picture(prediction, photo)
        return sealed_png(png_file(picture, is_thin, mark, holds_regions=self.kind == "regions"))

    def picture(self, prediction: Prediction, photo: Photo) -> NDArray:
        """The (H, W) levels or, for an overlay, the (H, W, 3) colours."""
        if self.kind == "regions":
            numbers = regions_of(prediction).cut(self.threshold, self.count)
            if numbers.max() >= 2**16:
                raise ValueError(f"a PNG cannot hold {numbers.max():,} regions; raise --threshold")
            return numbers.astype(np.uint16)
        if self.kind in ("thin", "soft"):
            levels = self._levels(prediction.soft() if self.kind == "soft" else prediction.thin())
        else:
            levels = draw(strokes_of(prediction, self.threshold), self.line_width)
        if self.kind == "overlay":
            overlay = Image.fromarray(photo)
            overlay.paste(_OVERLAY_COLOUR, mask=Image.fromarray(levels))
            return np.asarray(overlay)
        if self.kind == "binary" and self.bits == 16:
            levels = levels * np.uint16(257)
        return ~levels if self.dark else levels

    def _levels(self, edge_map: NDArray) -> NDArray:
        levels = np.empty(edge_map.shape, f"uint{self.bits}")
        # A strip stays in the cache, where a whole large map in floats would not.
        for top in range(0, len(levels), _STRIP):
            rows = slice(top, top + _STRIP)
            levels[rows] = np.rint(np.asarray(edge_map[rows]) * np.float32(2**self.bits - 1))
        return levels
