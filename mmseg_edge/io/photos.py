"""Photos as people save them, as upright (H, W, 3) RGB arrays of 8 bits."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from .arrays import as_array, check_size
from .files import decoding, list_files, naming
from .suffixes import PHOTO_SUFFIXES

MAX_PHOTO_PIXELS = 150_000_000
# Pillow would hand some other formats, such as EPS, to outside programs.
_FORMATS = {"JPEG", "PNG", "TIFF", "BMP", "WEBP", "GIF", "PPM", "JPEG2000", "AVIF", "HEIF"}
# Cameras store 8 to 14 bits as 16, which would leave a picture all but black. So white follows
# the picture's peak, with no jump: it is that of 8, 12 or 16 bits, or the peak itself in between.
_WHITE_BY_PEAK = (255, 1023, 2047, 4095, 16383, 32767), (255, 1023, 4095, 4095, 16383, 65535)


def list_photos(folder: Path) -> list[Path]:
    """A folder's images, without those of its subfolders. There must be some."""
    if not (photos := list_files(folder, PHOTO_SUFFIXES)):
        raise ValueError(f"{folder} holds no images; its subfolders are not searched")
    return photos


def read_photo(path: Path) -> NDArray[np.uint8]:
    """Read an image file. One past the size limit is refused before it is decoded."""
    with naming(path), decoding(), path.open("rb") as file:
        return decode_photo(file)


def decode_photo(file: BinaryIO) -> NDArray[np.uint8]:
    """`read_photo` for an open file. Call it inside `decoding`."""
    with _open(file) as image:
        check_size(image.height, image.width, MAX_PHOTO_PIXELS)
        # A phone's JPEG may carry a preview or a depth map as a second frame.
        if image.format != "MPO" and (frames := getattr(image, "n_frames", 1)) > 1:
            raise ValueError(f"it has {frames} frames; save one picture in each file")
        is_deep_colour = image.mode.startswith("RGB") and ";16" in str(image.tile[:1])
        ImageOps.exif_transpose(image, in_place=True)
        photo = _pixels(image)
        # Pillow keeps only the upper 8 bits of these.
        if is_deep_colour and 0 < _peak(photo) <= 16:
            raise ValueError("its colours use only 12 of their 16 bits; stretch them to all 16")
        return photo


def _open(file: BinaryIO) -> Any:
    """Given a path, some Pillows scramble an uncompressed TIFF that they must turn."""
    # The rarer formats' plugins take longer to load than a photo does.
    for load_plugins in Image.preinit, Image.init:
        load_plugins()
        try:
            return Image.open(file, formats=sorted(_FORMATS & set(Image.OPEN)))
        except Image.DecompressionBombError:
            raise ValueError(f"it is past the limit of {MAX_PHOTO_PIXELS:,} pixels") from None
        except Image.UnidentifiedImageError:
            continue
    raise ValueError("it is no image, or of a kind to convert to JPEG or PNG first")


def as_photo(values: Any) -> NDArray[np.uint8]:
    """From a Pillow image, or a grey, RGB or RGBA array of 8 or 16 bits or of floats in [0, 1].

    What is transparent becomes white.
    """
    if isinstance(values, Image.Image):
        return _pixels(ImageOps.exif_transpose(values))
    array = as_array(values)
    if array.dtype.kind not in "buif":
        raise ValueError(f"an image must be a path or an array of numbers, not {type(values)}")
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or not array.size:
        raise ValueError(f"an image must be (H, W), (H, W, 3) or (H, W, 4), not {array.shape}")
    check_size(array.shape[0], array.shape[1], MAX_PHOTO_PIXELS)
    array = _to_8_bits(array)
    if array.shape[2] == 4:
        return _pixels(Image.fromarray(array))
    return array.repeat(3, axis=2) if array.shape[2] == 1 else array


def _pixels(image: Image.Image) -> NDArray[np.uint8]:
    if image.mode[0] in "IF":
        return as_photo(as_array(image))
    if "A" in image.mode.upper().replace("LAB", "") or "transparency" in image.info:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _to_8_bits(array: NDArray) -> NDArray[np.uint8]:
    if array.dtype == np.uint8:
        return array
    is_whole = array.dtype.kind in "ui"
    lowest, highest, limit = array.min(), array.max(), 65535 if is_whole else 1
    if not 0 <= lowest <= highest <= limit:
        raise ValueError(
            f"its values must lie in [0, {limit}], but range from {lowest} to {highest}"
        )
    white: float = limit
    # Multiples of 257 are 8-bit levels, stretched to all 16 bits.
    if is_whole and (highest <= 255 or (array % 257).any()):
        white = np.interp(_peak(array) or highest, *_WHITE_BY_PEAK)
    return np.minimum(array * np.float32(255 / white) + np.float32(0.5), 255).astype(np.uint8)


def _peak(array: NDArray) -> int:
    """The highest value, hot pixels aside: the top thousandth, and up to 5% that are stuck."""
    working = array[array < 65535] if array.dtype != np.uint8 else array
    if working.size > 0.95 * array.size and working.min() < working.max():
        array = working
    return int(np.quantile(array, 0.999, method="lower" if array.size > 1000 else "higher"))
