"""Annotations: K binary maps of one image, one for each annotator."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.io import savemat

from .arrays import as_plane, plane_of_variables, read_plane, read_variables
from .files import naming

# JPEG is missing because it cannot keep a map binary.
LABEL_SUFFIXES = (".mat", ".png", ".tif", ".tiff", ".bmp", ".npy")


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


def read_annotations(path: Path) -> NDArray[np.bool_]:
    """Read a BSDS-style .mat file, or any file with one binary map, as (K, H, W)."""
    with naming(path):
        if path.suffix.lower() != ".mat":
            return as_annotations([read_plane(path)])
        variables = read_variables(path)
        if not isinstance(structs := variables.get("groundTruth"), list | dict):
            return as_annotations([plane_of_variables(variables)])
        try:
            maps = [each["Boundaries"] for each in np.ravel(np.array(structs))]
        except (KeyError, TypeError, IndexError, ValueError):
            raise ValueError("`groundTruth` is not a cell of structs with `Boundaries`") from None
        return as_annotations(maps)


def write_annotations(path: Path, annotations: NDArray[np.bool_]) -> None:
    """Write (K, H, W) annotations as a BSDS-style .mat file."""
    cells = np.array([[{"Boundaries": edges.astype(np.uint8)} for edges in annotations]])
    savemat(path, {"groundTruth": cells}, do_compression=True)


def check_sizes_agree(what: str, shape: tuple[int, ...], annotations: NDArray) -> None:
    """Refuse (K, H, W) annotations for an image or a map whose `shape` is not (H, W)."""
    own, labelled = tuple(shape), annotations.shape[1:]
    if own != labelled:
        cause = "; one is transposed or turned" if own == labelled[::-1] else ""
        raise ValueError(f"the {what} and its labels differ in size: {own} and {labelled}{cause}")


def _as_mask(annotator: object) -> NDArray[np.bool_]:
    values = as_plane(annotator)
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
