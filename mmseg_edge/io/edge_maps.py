"""Edge maps: one strength in [0, 1] for each pixel, bright on black."""

import io
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from .arrays import as_plane, full_scale, plane_of_variables, read_plane, read_variables
from .source_marks import SOURCE_KEY
from .writing import write_whole

# PNG text chunks.
_THIN_KEY, _THIN_VALUE = "mmseg-edge:nms", "applied"
_REGIONS_KEY, _REGIONS_VALUE = "mmseg-edge:regions", "numbered"
_SOFTWARE_KEY = "Software"
# Every writer's own mark starts with this.
MARK = "mmseg-edge"


class ThinMap(np.ndarray):
    """An array whose maps have been suppressed, so that the scorer does not do it again.

    It stays one when it is cut, stacked, scaled or compared with a number, but not when it is
    combined with another array.

    >>> thin = np.eye(3).view(ThinMap)
    >>> [type(each).__name__ for each in (255 * thin, np.stack([thin])[0], thin + thin, thin.max())]
    ['ThinMap', 'ThinMap', 'ndarray', 'float64']
    """

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if array.ndim == 0:
            return array.view(np.ndarray)[()]
        operands = context[1][: context[0].nin] if context else ()
        is_thin = sum(np.ndim(each) > 0 for each in operands) == 1
        return array.view(ThinMap if is_thin else np.ndarray)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(function, types, args, kwargs)
        is_thin = function is np.stack and all(isinstance(each, ThinMap) for each in args[0])
        return result.view(ThinMap) if is_thin else result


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


def write_edge_map(path: Path, edge_map: NDArray, is_thin: bool = False, mark: str = MARK) -> None:
    """Write a `png_file` as `write_whole` does, creating its folder."""
    write_whole(path, png_file(edge_map, is_thin, mark=mark))


def png_file(
    picture: NDArray,
    is_thin: bool = False,
    source: str | None = None,
    mark: str = MARK,
    holds_regions: bool = False,
) -> bytes:
    """A PNG that records what it holds, the `source` mark of its image, and its writer's `mark`."""
    text, contents = PngInfo(), io.BytesIO()
    text.add_text(_SOFTWARE_KEY, mark)
    if is_thin:
        text.add_text(_THIN_KEY, _THIN_VALUE)
    if holds_regions:
        text.add_text(_REGIONS_KEY, _REGIONS_VALUE)
    if source:
        text.add_text(SOURCE_KEY, source)
    # Edge maps are mostly runs of black, so this packs them as tightly in a fraction of the time.
    Image.fromarray(picture).save(contents, "PNG", pnginfo=text, compress_type=zlib.Z_RLE)
    return contents.getvalue()


def is_our_edge_map(path: Path) -> bool:
    """Whether `detect` wrote this PNG, and not as regions."""
    with Image.open(path) as image:
        return SOURCE_KEY in image.info and _REGIONS_KEY not in image.info


def read_stored_map(path: Path) -> tuple[NDArray, bool]:
    """A map's values as stored, and whether it is known to be thin: a `ucm2`, or marked by us.

    Our region numbers give their borders.
    """
    suffix = path.suffix.lower()
    if suffix == ".mat":
        variables = read_variables(path)
        return plane_of_variables(variables), "ucm2" in variables
    plane = read_plane(path)
    if suffix != ".png":
        return plane, False
    with Image.open(path) as image:
        if _REGIONS_KEY in image.info:
            return borders_of(plane).astype(np.float32), True
        return plane, image.info.get(_THIN_KEY) == _THIN_VALUE


def borders_of(regions: NDArray) -> NDArray[np.bool_]:
    """Mark the pixels at whose lower right corner two regions meet, as BSDS's labels do."""
    padded = np.pad(regions, (0, 1), mode="edge")
    return (regions != padded[1:, :-1]) | (regions != padded[:-1, 1:]) | (regions != padded[1:, 1:])
