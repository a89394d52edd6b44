"""One-to-one matching of edge pixels within a radius.

A matching has as many pairs as possible and, among those, the least total distance.

Shapes: N candidate pixels, M pixels of an annotator, T subsets of the candidates.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..kernels import kernel
from .assignment import assign_subsets
from .pixels import rows_and_columns

MAX_DIST_LIMIT = 0.1
MAX_PAIRS = 200_000_000
_COSTS_PER_PIXEL = 100


def check_max_dist(max_dist: float) -> None:
    """Refuse a tolerance that cannot be a share of the image's diagonal."""
    if not 0 <= max_dist <= MAX_DIST_LIMIT:
        raise ValueError(
            f"--max-dist is a share of the image's diagonal, not a number of pixels: it must lie "
            f"in [0, {MAX_DIST_LIMIT}] (BSDS500 uses 0.0075), not {max_dist}"
        )


def too_many_pairs(radius: float) -> ValueError:
    """The error for a matching past `MAX_PAIRS`."""
    return ValueError(
        f"more than {MAX_PAIRS:,} pairs of pixels lie within {radius:.0f} pixels of each other; "
        "lower max_dist or the image's size"
    )


def match_subsets(
    candidates: tuple[NDArray, ...],
    subsets: NDArray[np.bool_],
    annotator: NDArray[np.bool_],
    max_dist: float,
) -> NDArray[np.int32]:
    """Match each subset of the candidates with an annotator's pixels.

    Each matching is repaired from the one before, so similar subsets in a row are nearly free.

    Args:
        candidates: The rows (N,) and columns (N,) of distinct pixels.
        subsets: (T, N), which candidates take part in each matching.
        annotator: An (H, W) mask.
        max_dist: The longest distance in a pair, as a share of the mask's diagonal.

    Returns:
        (T, M): the candidate paired with each of the annotator's pixels, in row order, or -1.
    """
    radius = max_dist * math.hypot(*annotator.shape)
    reach = int(radius)
    height, width = np.add(annotator.shape, 2 * reach)
    numbers = np.full((height, width), -1, np.int32)
    numbers[candidates[0] + reach, candidates[1] + reach] = np.arange(len(candidates[0]))

    distances = np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1])
    disc = distances <= radius
    offsets, corners = (_flat_positions(mask, width) for mask in (disc, annotator))
    # Whole-number costs keep the solver's arithmetic exact.
    costs = np.rint(distances[disc] * _COSTS_PER_PIXEL)
    costs = costs.astype(np.uint16 if costs.max() < 2**16 else np.int32)

    starts = _count_pairs(numbers.ravel(), subsets.shape[1], corners, offsets)
    if starts[-1] > 2 * MAX_PAIRS:
        raise too_many_pairs(radius)
    return assign_subsets(_list_pairs(numbers.ravel(), starts, corners, offsets, costs), subsets)


def _flat_positions(mask: NDArray[np.bool_], width: int) -> NDArray[np.intp]:
    rows, columns = rows_and_columns(mask)
    return rows * width + columns


@kernel
def _count_pairs(numbers: NDArray, candidates: int, corners: NDArray, offsets: NDArray) -> NDArray:
    """Where the pairs of each candidate will start, and then those of each labelled pixel."""
    # The first slot takes the -1 of pixels that are no candidates, which avoids a branch.
    counts = np.zeros(1 + candidates + len(corners), np.int64)
    total = 0
    for label, corner in enumerate(corners):
        if total <= MAX_PAIRS:
            found = 0
            for offset in offsets:
                number = numbers[corner + offset]
                found += number >= 0
                counts[1 + number] += 1
            counts[1 + candidates + label] = found
            total += found
    counts[0] = 0
    return counts.cumsum()


@kernel
def _list_pairs(
    numbers: NDArray, starts: NDArray, corners: NDArray, offsets: NDArray, costs: NDArray
) -> tuple[NDArray, NDArray, NDArray]:
    candidates = len(starts) - 1 - len(corners)
    # Always writing, and advancing only on a hit, avoids a branch; that needs one spare slot.
    neighbours, pair_costs = (
        np.empty(starts[-1] + 1, np.int32),
        np.empty(starts[-1] + 1, costs.dtype),
    )
    pair, free = starts[candidates], starts[:candidates].copy()
    for label, corner in enumerate(corners):
        for index, offset in enumerate(offsets):
            neighbours[pair], pair_costs[pair] = numbers[corner + offset], costs[index]
            pair += neighbours[pair] >= 0
        for listed in range(starts[candidates + label], pair):
            mirrored = free[neighbours[listed]]
            neighbours[mirrored], pair_costs[mirrored] = candidates + label, pair_costs[listed]
            free[neighbours[listed]] += 1
    return starts, neighbours, pair_costs
