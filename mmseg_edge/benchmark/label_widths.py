"""Labels that were drawn with a wide pen, or filled in.

The benchmark matches pixels one to one, so a line three pixels wide could be a third recalled.

Shapes: K annotators, H rows by W columns.
"""

import math

import numpy as np
from numpy.typing import NDArray

from .pixels import rows_and_columns
from .thinning import survive_thinning, thin

# In pixels, on average. The labels of BSDS500, NYUD and BRIND stay within 1.02.
_WIDEST_LINE = 1.2
# Anything narrower is taken for a stroke, whatever its shape.
_NARROWEST_REGION = 10


def as_lines(annotations: NDArray[np.bool_], thick_labels: str | None) -> NDArray[np.bool_]:
    """(K, H, W) labels whose thick strokes are refused, or else as `thick_labels` says.

    "thin" reduces them to their centre lines, and "keep" leaves them. Thin labels never change.

    >>> bar = np.pad(np.ones((1, 3, 20), bool), ((0, 0), (5, 5), (0, 0)))
    >>> np.flatnonzero(as_lines(bar, "thin").any(axis=2)).tolist()
    [6]
    """
    if thick_labels == "keep":
        return annotations
    return np.stack([_as_line(mask, thick_labels) for mask in annotations])


def _as_line(mask: NDArray[np.bool_], thick_labels: str | None) -> NDArray[np.bool_]:
    survives = survive_thinning(*rows_and_columns(mask))
    width = len(survives) / max(int(np.count_nonzero(survives)), 1)
    if width <= _WIDEST_LINE:
        return mask
    line = thin(mask)
    if width > _NARROWEST_REGION and _is_filled(mask, line, width):
        raise ValueError("the labels look like filled regions; give their outlines instead")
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

    _, pieces = ndimage.label(line, np.ones((3, 3)))
    if width > 0.06 * math.hypot(*mask.shape) or np.count_nonzero(line) < 3 * width * pieces:
        return True
    # Strokes that run together are wider, but only for a small part of their length.
    narrow, usual = np.quantile(ndimage.distance_transform_edt(mask)[line], [0.1, 0.5])
    return bool(usual > 1.75 * narrow)
