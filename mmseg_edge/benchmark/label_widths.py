"""Labels that were drawn with a wide pen, or filled in.

The benchmark matches pixels one to one, so a line three pixels wide could be a third recalled.

Shapes: K annotators, H rows by W columns.
"""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..io import naming
from .thinning import thin

# In pixels, on average. The labels of BSDS500, NYUD and BRIND stay within 1.02.
_WIDEST_LINE = 1.2
# Labels that are narrower on average are mostly strokes, however short or uneven.
_NARROWEST_REGION = 10


def as_lines(
    annotations: NDArray[np.bool_], thick_labels: str | None, files: Sequence[Path] = ()
) -> NDArray[np.bool_]:
    """(K, H, W) labels whose thick strokes are refused, or else as `thick_labels` says.

    "thin" reduces them to their centre lines, and "keep" leaves them. Thin labels never change.
    An error names the one of their `files` that is at fault.

    >>> bar = np.pad(np.ones((1, 3, 20), bool), ((0, 0), (5, 5), (0, 0)))
    >>> np.flatnonzero(as_lines(bar, "thin").any(axis=2)).tolist()
    [6]
    """
    if thick_labels == "keep":
        return annotations
    lines = []
    for index, mask in enumerate(annotations):
        own = files[index : index + 1] if len(files) == len(annotations) else files
        with naming(" or ".join(map(str, own))) if own else nullcontext():
            lines.append(_as_line(mask, thick_labels))
    return np.stack(lines)


def _as_line(mask: NDArray[np.bool_], thick_labels: str | None) -> NDArray[np.bool_]:
    line = thin(mask)
    width = int(np.count_nonzero(mask)) / max(int(np.count_nonzero(line)), 1)
    if width <= _WIDEST_LINE:
        return mask
    if _is_filled(mask, line, width):
        raise ValueError(
            "the labels look like filled regions, or like strokes so wide that they have run "
            "together; give outlines, drawn with a pen that keeps them apart"
        )
    if thick_labels is None:
        raise ValueError(
            f"the labels are {width:.1f} pixels wide, so no thin map could recall them all. Score "
            "against their centre lines with --thick-labels thin or, for a public benchmark, as "
            "they are with --thick-labels keep (thick_labels in Python)"
        )
    return line


def _is_filled(mask: NDArray[np.bool_], line: NDArray[np.bool_], width: float) -> bool:
    """A pen's strokes are narrow beside the image, long beside their width, and evenly wide."""
    from scipy import ndimage

    depths = ndimage.distance_transform_edt(mask)[line]
    narrow, usual, deepest = np.quantile(depths, [0.1, 0.5, 1])
    if deepest > 10 * usual:
        # There is a region among the lines.
        return True
    if width <= _NARROWEST_REGION:
        return False
    _, pieces = ndimage.label(line, np.ones((3, 3)))
    is_stubby = len(depths) < 3 * width * pieces or width > 0.06 * math.hypot(*mask.shape)
    # Strokes that run together are wider, but only for a small part of their length.
    return bool(is_stubby or usual > 1.75 * narrow)
