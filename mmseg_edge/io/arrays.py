"""One (H, W) array of any number type, from a file, an array or a tensor."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from .files import decoding

MAX_PIXELS = 4096 * 4096
_PHOTOMETRIC = 262


def as_array(values: Any) -> NDArray:
    """An array from anything like one, also an image, or a tensor on a GPU or in a graph."""
    if isinstance(values, Image.Image):
        return _upright_pixels(values)
    if hasattr(values, "requires_grad"):
        values = values.detach().cpu()
        values = values.float() if values.is_floating_point() else values
    return np.asarray(values.toarray() if hasattr(values, "toarray") else values)


def as_plane(values: Any) -> NDArray:
    """Check for one grey (H, W) plane of numbers, dropping axes of length 1 and equal channels."""
    array = as_array(values)
    if array.ndim > 2:
        array = array.squeeze()
    if array.dtype.kind not in "buif":
        raise ValueError(f"must hold real numbers, not {array.dtype}")
    if array.ndim >= 2:
        check_size(array.shape[0], array.shape[1], MAX_PIXELS)
    if array.ndim == 3 and array.shape[2] in (3, 4):
        array = _grey(array)
    if array.ndim != 2 or min(array.shape) < 2:
        raise ValueError(f"must have shape (H, W), at least 2×2, not {array.shape}")
    return array


def read_plane(path: Path, pixels: Callable[[Image.Image], NDArray] = as_array) -> NDArray:
    """Read a .npy array, or an image's `pixels`."""
    with decoding():
        if path.suffix.lower() == ".npy":
            array = np.load(path, mmap_mode="r")
        else:
            # Given a path, some Pillows scramble an uncompressed TIFF that they must turn.
            with path.open("rb") as file, Image.open(file) as image:
                check_size(image.height, image.width, MAX_PIXELS)
                # A phone's JPEG may carry a preview as a second frame.
                if image.format != "MPO" and (pages := getattr(image, "n_frames", 1)) > 1:
                    raise ValueError(f"it has {pages} pages; save one map in each file")
                array = pixels(image)
    return as_plane(array)


def read_variables(path: Path, unread: str = "Segmentation") -> dict[str, Any]:
    """The variables of a .mat file of any version, without one field of their structs."""
    # Detecting does not need SciPy, and should not wait for it.
    from pymatreader import read_mat

    with decoding():
        variables = read_mat(path, ignore_fields=[unread])
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def plane_of_variables(variables: dict[str, Any]) -> NDArray:
    """A .mat file's `ucm2` at the image's size, or else its only matrix."""
    if (ucm := as_array(variables.get("ucm2"))).ndim == 2:
        # A ucm2 also has a row and a column between every two pixels.
        return as_plane(ucm[2::2, 2::2])
    if isinstance(variables.get("groundTruth"), list | dict):
        raise ValueError("holds labels, not an edge map; the maps come first")
    matrices = [each for each in variables.values() if getattr(each, "ndim", 0) >= 2]
    if len(matrices) != 1:
        raise ValueError(f"must hold `ucm2` or just one matrix, but holds {sorted(variables)}")
    return as_plane(matrices[0])


def check_size(height: int, width: int, limit: int) -> None:
    """Refuse more pixels than `limit`."""
    if height * width > limit:
        raise ValueError(f"it has {height * width:,} pixels; the limit is {limit:,}")


def _grey(channels: NDArray) -> NDArray:
    if (channels[..., 1:3] != channels[..., :1]).any():
        raise ValueError("is in colour, but must be grey; save it without a colour map")
    if (channels[..., 3:] != full_scale(channels)).any():
        raise ValueError("is partly transparent, but must be opaque")
    return channels[..., 0]


def full_scale(array: NDArray) -> int:
    """The value of white: the highest of 8- and 16-bit unsigned integers, and otherwise 1."""
    return np.iinfo(array.dtype).max if array.dtype.kind == "u" and array.itemsize <= 2 else 1


def _upright_pixels(image: Image.Image) -> NDArray:
    """Turned by the EXIF tag, as photos are."""
    upright = ImageOps.exif_transpose(image)
    # Older Pillows open a 16-bit PNG as 32-bit.
    if image.mode == "I" and image.format == "PNG":
        return np.asarray(upright).astype(np.uint16)
    # Pillow turns a white-is-zero TIFF round only up to 8 bits.
    if image.mode.startswith("I;16") and getattr(image, "tag_v2", {}).get(_PHOTOMETRIC) == 0:
        return ~np.asarray(upright)
    is_grey = image.getbands() in (("L",), ("I",), ("F",))
    return np.asarray(upright if is_grey else upright.convert("RGBA"))
