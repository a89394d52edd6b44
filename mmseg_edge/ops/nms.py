"""The ridge mask behind non-maximum suppression of edge maps.

Shapes: B images, each H rows by W columns.
"""

import torch
from torch import Tensor
from torch.nn.functional import grid_sample

from .padding import mirror_pad


def smooth(maps: Tensor, radius: int) -> Tensor:
    """Blur (B, 1, H, W) maps with a triangle filter, mirroring the border."""
    for dim in (-2, -1):
        size = maps.shape[dim]
        padded = mirror_pad(maps, dim, radius, radius)
        maps = torch.zeros_like(maps)
        for shift in range(2 * radius + 1):
            tap = (radius + 1 - abs(shift - radius)) / (radius + 1) ** 2
            maps.add_(padded.narrow(dim, shift, size), alpha=tap)
    return maps


@torch.no_grad()
def ridge_mask(maps: Tensor, radius: int = 1) -> Tensor:
    """Mark the pixels of (B, 1, H, W) maps that no pixel across the edge exceeds.

    Args:
        maps: Edge strengths, at least 2×2.
        radius: How many pixels to look on either side along the edge's normal.

    >>> band = torch.tensor([0.0, 0.2, 0.9, 0.3, 0.0]).expand(1, 1, 9, 5)
    >>> ridge_mask(band)[0, 0, 4].tolist()
    [False, False, True, False, False]
    """
    strength = smooth(maps.float(), 1)
    height, width = maps.shape[-2:]
    angle = _normal_angle(strength)[:, 0]
    # grid_sample's coordinates run from -1 to 1 along each side.
    x = torch.linspace(-1, 1, width, device=maps.device)
    y = torch.linspace(-1, 1, height, device=maps.device)[:, None]
    step_x, step_y = angle.cos() * (2 / (width - 1)), angle.sin() * (2 / (height - 1))

    rival = torch.zeros_like(strength)
    for distance in (*range(-radius, 0), *range(1, radius + 1)):
        grid = torch.stack([x + distance * step_x, y + distance * step_y], dim=-1)
        across = grid_sample(strength, grid, padding_mode="border", align_corners=True)
        rival = torch.maximum(rival, across)
    return 1.01 * strength >= rival


def _normal_angle(strength: Tensor) -> Tensor:
    dy, dx = torch.gradient(smooth(strength, 4), dim=(-2, -1))
    dyy, dxy = torch.gradient(dy, dim=(-2, -1))
    (dxx,) = torch.gradient(dx, dim=-1)
    # A sign of 0 would leave exactly horizontal edges thick, so dxy = 0 counts as negative.
    return torch.atan(torch.where(dxy > 0, -dyy, dyy) / (dxx + 1e-5)).nan_to_num_()
