"""Refusing a map with too many pairs to match, without first thinning all of it 99 times."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .matching import MAX_PAIRS, too_many_pairs
from .pixels import rows_and_columns

_WINDOWS, _SIDE = 64, 24
# Suppression and thinning look this far beyond a window.
_MARGIN = 12


def check_pairs(
    edge_map: NDArray[np.float32],
    annotations: NDArray[np.bool_],
    max_dist: float,
    ever_predicted: Callable[[NDArray[np.float32]], tuple[NDArray, NDArray]],
) -> None:
    """Refuse an (H, W) map that a sample shows to be past the limit. The matcher counts exactly.

    Args:
        edge_map: The map.
        annotations: Its (K, H, W) labels.
        max_dist: The tolerance, as a share of the diagonal.
        ever_predicted: Gives the rows and columns of a map's pixels that take part in a matching.
    """
    radius, side = max_dist * math.hypot(*edge_map.shape), _SIDE + 2 * _MARGIN
    fullest = max(annotations, key=np.count_nonzero)
    if np.count_nonzero(fullest) * math.pi * radius**2 <= MAX_PAIRS or min(fullest.shape) < side:
        return
    # Each window stands for a random place within the tolerance of a random labelled pixel.
    random, labelled = np.random.default_rng(0), np.transpose(rows_and_columns(fullest))
    steps = radius * np.sqrt(random.random(_WINDOWS)) * np.exp(2j * np.pi * random.random(_WINDOWS))
    places = random.choice(labelled, _WINDOWS) + np.column_stack([steps.real, steps.imag])
    is_inside = ((places >= 0) & (places < fullest.shape)).all(axis=1)
    corners = (places - side / 2).astype(int).clip(0, np.subtract(fullest.shape, side))
    strip = np.vstack([edge_map[top : top + side, left : left + side] for top, left in corners])

    predicted = np.zeros(strip.shape, bool)
    predicted[ever_predicted(strip)] = True
    inner = predicted.reshape(_WINDOWS, side, side)[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    shares = inner.mean(axis=(1, 2)) * is_inside
    lowest_likely = shares.mean() - 3 * shares.std() / math.sqrt(_WINDOWS)
    if lowest_likely * len(labelled) * math.pi * radius**2 > MAX_PAIRS:
        raise too_many_pairs(radius)
