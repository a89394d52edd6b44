"""Annotations: K binary maps of one image, one for each annotator."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageOps

from .arrays import as_array, as_plane, plane_of_variables, read_plane, read_variables
from .files import naming


def as_annotations(annotators: Iterable[ArrayLike]) -> NDArray[np.bool_]:
    """Check one image's (H, W) maps, or its only one, and stack them as (K, H, W)."""
    is_one_map = getattr(annotators, "ndim", None) == 2
    with naming("labels"):
        maps = [_as_mask(each) for each in ([annotators] if is_one_map else annotators)]
    shapes = sorted({each.shape for each in maps})
    if len(shapes) != 1:
        raise ValueError(
            f"annotations must be a list of (H, W) maps of one size, but have shapes {shapes}"
        )
    return np.stack(maps)


def read_annotations(path: Path, polarity: str | None = None) -> NDArray[np.bool_]:
    """Read a BSDS-style .mat file, or any file with one binary map, as (K, H, W).

    The `polarity` is not applied; it only says that a black and white palette means its colours.
    """
    with naming(path):
        if path.suffix.lower() != ".mat":
            return as_annotations([read_label_plane(path, polarity)])
        variables = read_variables(path)
        if not isinstance(structs := variables.get("groundTruth"), list | dict):
            return as_annotations([plane_of_variables(variables)])
        try:
            maps = [each["Boundaries"] for each in np.ravel(np.array(structs))]
        except (KeyError, TypeError, IndexError, ValueError):
            raise ValueError("`groundTruth` is not a cell of structs with `Boundaries`") from None
        return as_annotations(maps)


def read_label_plane(path: Path, polarity: str | None) -> NDArray:
    """`read_plane`, but a palette image of two classes gives those."""
    return read_plane(path, partial(_label_pixels, polarity=polarity))


def write_annotations(path: Path | BinaryIO, annotations: NDArray[np.bool_]) -> None:
    """Write (K, H, W) annotations as a BSDS-style .mat file."""
    from scipy.io import savemat

    cells = np.array([[{"Boundaries": edges.astype(np.uint8)} for edges in annotations]])
    savemat(path, {"groundTruth": cells}, do_compression=True)


def check_sizes_agree(what: str, shape: tuple[int, ...], annotations: NDArray) -> None:
    """Refuse (K, H, W) annotations for an image or a map whose `shape` is not (H, W)."""
    own, labelled = tuple(shape), annotations.shape[1:]
    if own != labelled:
        cause = "; one is transposed or turned" if own == labelled[::-1] else ""
        raise ValueError(f"the {what} and its labels differ in size: {own} and {labelled}{cause}")


def _label_pixels(image: Image.Image, polarity: str | None = None) -> NDArray:
    """Class 1 is the edge, as in MMSegmentation, unless the palette is that of a drawing."""
    if image.mode == "P":
        indices = np.asarray(ImageOps.exif_transpose(image))
        if indices.max() <= 1:
            palette = (image.getpalette() or [])[:6]
            # Programs that pack a drawing into a palette give its colours any order.
            is_drawing = (
                set(palette) == {0, 255} and palette[0::3] == palette[1::3] == palette[2::3]
            )
            if not (is_drawing and (polarity or indices.mean() > 0.5)):
                return indices
    return as_array(image)


def _as_mask(annotator: object) -> NDArray[np.bool_]:
    values = as_plane(_label_pixels(annotator) if isinstance(annotator, Image.Image) else annotator)
    edges, highest = values.astype(bool, order="C"), values.max().item()
    # BIPED has a few 254s among its 255s.
    if highest not in (0, 1, 255, 65535) or (values[edges] < 0.99 * highest).any():
        levels = np.unique(values)
        raise ValueError(
            f"must be 0 and one of 1, 255 or 65535, but have {len(levels)} values from "
            f"{levels[0]:g} to {levels[-1]:g}; give each annotator's own map, not a mean, or set "
            "a dataset's soft_labels or label_threshold"
        )
    return edges
