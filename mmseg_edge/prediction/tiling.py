"""Working through a large image in overlapping tiles."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from ..ridges import Map

# Multiples of any backbone's stride, so that all tiles fall on the grid that the whole image has.
TILE, OVERLAP = 1024, 128


def in_tiles(function: Callable[[NDArray], Map], images: NDArray) -> Map:
    """Apply a function from (B, H, W, ...) to (B, ..., H, W), in the memory that a tile takes."""
    height, width = images.shape[1:3]
    if height * width <= TILE**2:
        return function(images)
    result = np.zeros(0, np.float32)
    for rows, row_weights in _spans(height):
        for columns, column_weights in _spans(width):
            tile = function(images[:, rows, columns])
            if not result.size:
                result = np.zeros((*tile.shape[:-2], height, width), np.float32)
            result[..., rows, columns] += tile * np.outer(row_weights, column_weights)
    return result


def _spans(size: int) -> Iterator[tuple[slice, Map]]:
    """A tile's outer pixels lack context and do not count. Then it fades into its neighbour."""
    fade_in = ((np.arange(OVERLAP) + 0.5) * 2 / OVERLAP - 0.5).clip(0, 1)
    for start in range(0, max(size - OVERLAP, 1), TILE - OVERLAP):
        end = min(start + TILE, size)
        weights = np.ones(end - start, np.float32)
        if start > 0:
            weights[:OVERLAP] = fade_in
        if end < size:
            weights[-OVERLAP:] = 1 - fade_in
        yield slice(start, end), weights
