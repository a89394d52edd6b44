"""Regions: a number for each pixel, or a whole hierarchy as a `ucm2`.

Shapes: H rows by W columns. A `ucm2` is (2H + 1, 2W + 1), with an entry between every two pixels.
"""

import io
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import as_plane, read_plane, read_variables
from .edge_maps import is_our_edge_map
from .files import naming

_MAT_HEADER, _MAT_TEXT_LENGTH = "MATLAB 5.0 MAT-file, ", 116


def as_region_numbers(values: ArrayLike) -> NDArray[np.int64]:
    """Check (H, W) whole numbers, and count them from 0."""
    plane = as_plane(values)
    if (plane % 1 != 0).any():
        raise ValueError("regions must be whole numbers, or a `ucm2` of twice the size plus one")
    return np.unique(plane, return_inverse=True)[1].reshape(plane.shape).astype(np.int64)


def as_ucm2(values: ArrayLike) -> NDArray:
    """Check a hierarchy's levels."""
    ucm = np.asarray(values)
    if not 0 <= ucm.min() <= ucm.max() <= 1:
        raise ValueError(f"a `ucm2` must lie in [0, 1], but ranges from {ucm.min()} to {ucm.max()}")
    return ucm


def read_regions(path: Path) -> NDArray:
    """A .mat file's `ucm2`, or a PNG's region numbers."""
    with naming(path):
        if path.suffix.lower() == ".mat":
            if (ucm := read_variables(path).get("ucm2")) is None:
                raise ValueError("holds no `ucm2`")
            return ucm
        plane = read_plane(path)
        if is_our_edge_map(path):
            raise ValueError("holds edges; make regions with `detect --regions` or `--hierarchy`")
        return plane


def read_segmentations(path: Path) -> list[NDArray]:
    """Each annotator's region numbers from a BSDS-style .mat file."""
    with naming(path):
        structs = read_variables(path, "Boundaries") if path.suffix.lower() == ".mat" else {}
        try:
            return [each["Segmentation"] for each in np.ravel(np.array(structs["groundTruth"]))]
        except (KeyError, TypeError, IndexError, ValueError):
            raise ValueError(
                "regions are scored against a .mat file whose `groundTruth` has `Segmentation`"
            ) from None


def ucm2_file(ucm: NDArray, note: str) -> bytes:
    """The contents of a .mat file, with a `note` in its header's text."""
    from scipy.io import savemat

    savemat(file := io.BytesIO(), {"ucm2": ucm}, do_compression=True)
    return (_MAT_HEADER + note).ljust(_MAT_TEXT_LENGTH).encode() + file.getvalue()[
        _MAT_TEXT_LENGTH:
    ]
