"""Scoring an image in overlapping windows, with no loop that would fix an exported graph's size.

Shapes: B images of C channels, each H rows by W columns, and L maps of each.
"""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

_PIXELS_AT_ONCE = 500_000


def in_windows(
    score: Callable[[Tensor], Tensor], images: Tensor, window: Sequence[int], stride: Sequence[int]
) -> Tensor:
    """The mean (B, L, H, W) scores of mmseg's sliding windows, for images of at least a window."""
    _, channels, height, width = images.shape
    rows = _covered(height, window[0], stride[0]).to(images.device)
    columns = _covered(width, window[1], stride[1]).to(images.device)
    grid = rows.shape[0], window[0], columns.shape[0], window[1]
    laid_out = images.index_select(2, rows.flatten()).index_select(3, columns.flatten())
    windows = laid_out.reshape(-1, channels, *grid).permute(0, 2, 4, 1, 3, 5).flatten(0, 2)
    if torch.jit.is_tracing():
        scores = score(windows)
    else:
        at_once = max(_PIXELS_AT_ONCE // (window[0] * window[1]), 1)
        scores = torch.cat([score(each) for each in windows.split(at_once)])
    maps = scores.shape[1]
    scores = scores.reshape(-1, grid[0], grid[2], maps, *window).permute(0, 3, 1, 4, 2, 5)
    scores = scores.reshape(-1, maps, grid[0] * grid[1], grid[2] * grid[3])
    return _averaged(_averaged(scores, rows, height).transpose(2, 3), columns, width).transpose(
        2, 3
    )


def _covered(size: int, window: int, stride: int) -> Tensor:
    """The pixels of each window along one side. The last one ends at the border."""
    starts = torch.arange((size - window + stride - 1) // stride + 1) * stride
    overhang = starts + window - size
    return (starts - overhang * (overhang > 0))[:, None] + torch.arange(window)


def _averaged(scores: Tensor, pixels: Tensor, size: int) -> Tensor:
    """Bring the windows' rows back to the `size` rows that they came from."""
    index = pixels.reshape(-1, 1).expand_as(scores)
    blank = scores.new_zeros(scores.shape[0], scores.shape[1], size, scores.shape[3])
    return blank.scatter_add(2, index, scores) / blank.scatter_add(
        2, index, torch.ones_like(scores)
    )
