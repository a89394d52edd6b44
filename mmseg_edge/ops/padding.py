"""Padding by mirroring."""

import torch
from torch import Tensor


def mirror_pad(maps: Tensor, dim: int, before: int, after: int) -> Tensor:
    """Extend one dimension by mirroring, border included. Unlike torch's own, by any amount.

    >>> mirror_pad(torch.tensor([1, 2]), 0, before=1, after=4).tolist()
    [1, 1, 2, 2, 1, 1, 2]
    """
    size = maps.shape[dim]

    def margin(start: int, stop: int) -> Tensor:
        cycle = torch.arange(start, stop, device=maps.device) % (2 * size)
        return maps.index_select(dim, torch.minimum(cycle, 2 * size - 1 - cycle))

    # Copying the middle is many times faster than indexing it.
    return torch.cat([margin(-before, 0), maps, margin(size, size + after)], dim)
