"""Annotations: K binary maps of one image, one for each annotator."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.io import loadmat, savemat

from .files import decoding, naming


def as_annotations(annotators: Iterable[ArrayLike]) -> NDArray[np.bool_]:
    """Check one image's (H, W) maps of 0 and 1, and stack them as (K, H, W)."""
    maps = [np.asarray(annotator) for annotator in annotators]
    shapes = sorted({annotator.shape for annotator in maps})
    if len(shapes) != 1 or len(shapes[0]) != 2:
        raise ValueError(
            f"annotations must be a list of (H, W) maps of one size, but have shapes {shapes}"
        )
    values = np.stack(maps)
    edges = values.astype(bool)
    if (stray := values[edges & (values != 1)]).size:
        raise ValueError(f"labels must be 0 (background) or 1 (edge), but include {stray[0]}")
    return edges


def read_annotations(path: Path) -> NDArray[np.bool_]:
    """Read a BSDS-style .mat file as (K, H, W)."""
    with naming(path):
        with decoding():
            contents = loadmat(path)
        try:
            maps = [cell["Boundaries"].item() for cell in contents["groundTruth"].flat]
        except (KeyError, ValueError, IndexError):
            raise ValueError("has no `groundTruth` cell of structs with `Boundaries`") from None
        return as_annotations(maps)


def write_annotations(path: Path, annotations: NDArray[np.bool_]) -> None:
    """Write (K, H, W) annotations as a BSDS-style .mat file."""
    cells = np.array([[{"Boundaries": edges.astype(np.uint8)} for edges in annotations]])
    savemat(path, {"groundTruth": cells}, do_compression=True)
