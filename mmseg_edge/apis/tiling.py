"""Working through a large image in overlapping tiles."""

from collections.abc import Callable, Iterator

import torch
from torch import Tensor

# Multiples of any backbone's stride, so that all tiles fall on the grid that the whole image has.
TILE, OVERLAP = 1024, 128


def in_tiles(function: Callable[[Tensor], Tensor], images: Tensor) -> Tensor:
    """Apply a function from (B, C, H, W) to (B, 1, H, W), with no more memory than a tile takes."""
    batch, _, height, width = images.shape
    if height * width <= TILE**2:
        return function(images)
    result = torch.zeros(batch, 1, height, width, device=images.device)
    for rows, row_weights in _spans(height, images.device):
        for columns, column_weights in _spans(width, images.device):
            tile = function(images[..., rows, columns])
            result[..., rows, columns].addcmul_(tile, row_weights.outer(column_weights))
    return result


def _spans(size: int, device: torch.device) -> Iterator[tuple[slice, Tensor]]:
    """A tile's outer pixels lack context and do not count. Then it fades into its neighbour."""
    fade_in = ((torch.arange(OVERLAP, device=device) + 0.5) * 2 / OVERLAP - 0.5).clamp(0, 1)
    for start in range(0, max(size - OVERLAP, 1), TILE - OVERLAP):
        end = min(start + TILE, size)
        weights = torch.ones(end - start, device=device)
        if start > 0:
            weights[:OVERLAP] = fade_in
        if end < size:
            weights[-OVERLAP:] = 1 - fade_in
        yield slice(start, end), weights
