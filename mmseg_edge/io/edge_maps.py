"""Edge maps: one strength in [0, 1] for each pixel, bright on black."""

import io
import os
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from .arrays import as_plane, full_scale, plane_of_variables, read_plane, read_variables
from .writing import write_whole

# PNG text chunks.
_THIN_KEY, _THIN_VALUE = "mmseg-edge:nms", "applied"
_SOURCE_KEY = "mmseg-edge:source"
_SOFTWARE_KEY = "Software"
# Every writer's own mark starts with this.
MARK = "mmseg-edge"


def as_edge_map(values: ArrayLike, scale: float | None = None) -> NDArray[np.float32]:
    """Check an (H, W) map, and divide it by `scale`: 255 or 65535 for 8 or 16 bits, else 1."""
    array = as_plane(values)
    scale = scale or full_scale(array)
    lowest, highest = float(array.min()), float(array.max())
    if np.isnan(highest):
        raise ValueError("the edge map contains NaN scores")
    if lowest < 0 or highest > scale:
        advice = "apply a sigmoid to logits" if lowest < 0 else "give full strength as --map-scale"
        raise ValueError(
            f"scores must lie in [0, {scale:g}], but range from {lowest:.8g} to {highest:.8g}; "
            + advice
        )
    return array.astype(np.float32, order="C") / np.float32(scale)


def to_8bit(edge_map: NDArray[np.floating]) -> NDArray[np.uint8]:
    """Round a map in [0, 1] to the levels of an 8-bit image."""
    return np.rint(edge_map * 255).astype(np.uint8)


def write_edge_map(
    path: Path,
    edge_map: NDArray,
    is_thin: bool = False,
    source: Path | None = None,
    mark: str = MARK,
) -> None:
    """Write a PNG, creating its folder.

    It records whether it is thin, its `source` image, and the `mark` by which its writer knows it.
    """
    text, contents = PngInfo(), io.BytesIO()
    text.add_text(_SOFTWARE_KEY, mark)
    if is_thin:
        text.add_text(_THIN_KEY, _THIN_VALUE)
    if source:
        text.add_text(_SOURCE_KEY, " ".join(source_marks(source)))
    # Edge maps are mostly runs of black, so this packs them as tightly in a fraction of the time.
    Image.fromarray(edge_map).save(contents, "PNG", pnginfo=text, compress_type=zlib.Z_RLE)
    write_whole(path, contents.getvalue())


def source_marks(image: Path) -> list[str]:
    """Checksums of an image's place and of its start. Editing or moving it leaves one the same."""
    with image.open("rb") as file:
        return [
            f"{zlib.crc32(each):08x}" for each in (os.fsencode(image.resolve()), file.read(1 << 20))
        ]


def read_source_marks(path: Path) -> set[str]:
    """Those of the image that a map was detected in. Any other file has none."""
    try:
        with Image.open(path, formats=["PNG"]) as image:
            return set(image.info.get(_SOURCE_KEY, "").split())
    except (OSError, Image.DecompressionBombError):
        return set()


def read_stored_map(path: Path) -> tuple[NDArray, bool]:
    """A map's values as stored, and whether it is known to be thin: a `ucm2`, or marked by us."""
    suffix = path.suffix.lower()
    if suffix == ".mat":
        variables = read_variables(path)
        return plane_of_variables(variables), "ucm2" in variables
    plane = read_plane(path)
    if suffix != ".png":
        return plane, False
    with Image.open(path) as image:
        return plane, image.info.get(_THIN_KEY) == _THIN_VALUE
