"""From a network's three maps to one, at any detail from 0 to 1.

Shapes: H rows by W columns.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

# What a network's maps stand for: main outlines, BSDS500's boundaries, and every clear edge.
LEVELS = (0.0, 0.5, 1.0)
DEFAULT_DETAIL = 0.5

# A gain and a shift.
Affine = Sequence[float]
# For the coarse and then the fine map: what brings it to the middle one's scale, and what moves the
# middle one's threshold to its own.
OuterLevels = Sequence[Sequence[Affine]]


def check_detail(detail: float) -> None:
    if not 0 <= detail <= 1:
        raise ValueError(f"the detail must lie between 0 and 1, not {detail}")


def blend(scores: Any, detail: Any, outer: OuterLevels, library: Any = np) -> Any:
    """Mix (3, H, W) scores into (H, W) ones on the middle map's scale, in NumPy or in torch.

    The coarse map is held below the middle one and the fine map above it. The threshold is mixed
    alike, so a pixel that reaches it goes on doing so at any higher detail.

    >>> same = [[(1, 0), (1, 0)]] * 2
    >>> [blend(np.array([0.6, 0.4, 0.8]), each, same).round(2).item() for each in (0, 0.75, 1)]
    [0.4, 0.6, 0.8]
    """
    coarse, middle, fine = scores[0], scores[1], scores[2]
    mixed = middle
    for own, affines, hold, lead in [
        (coarse, outer[0], library.minimum, 1 - 2 * detail),
        (fine, outer[1], library.maximum, 2 * detail - 1),
    ]:
        if library is np and lead <= 0:
            continue
        (gain, shift), (bound_gain, bound_shift) = affines
        held = hold(own * gain + shift, middle * bound_gain + bound_shift)
        mixed = mixed + (held - middle) * ((lead + abs(lead)) / 2)
    return mixed
