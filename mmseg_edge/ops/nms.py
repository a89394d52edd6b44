"""Non-maximum suppression of edge maps, with a gradient. `ridges` is its twin in NumPy.

Shapes: B images, each H rows by W columns.
"""

import torch
from torch import Tensor
from torch.nn.functional import grid_sample

from .padding import mirror_pad

_FADED_BORDER = 5


def edge_nms(
    probabilities: Tensor, alpha: float = 0.4, radius: int = 1, as_scorer: bool = False
) -> Tensor:
    """Zero the pixels of (B, 1, H, W) maps that are not on a ridge, and keep the others' values.

    Args:
        probabilities: Edge strengths in [0, 1].
        alpha: The gradient at the zeroed pixels. On the ridges it is 1.
        radius: How many pixels to look on either side along the edge's normal.
        as_scorer: Keep the smoothed values instead, and fade the border, as the scorer does.

    >>> band = torch.tensor([0.0, 0.25, 1.0, 0.5, 0.0]).expand(1, 1, 9, 5)
    >>> edge_nms(band)[0, 0, 4].tolist()
    [0.0, 0.0, 1.0, 0.0, 0.0]
    """
    check_nms_settings(alpha, radius)
    if probabilities.ndim != 4 or probabilities.shape[1] != 1:
        raise ValueError(f"edge maps must be (B, 1, H, W), not {tuple(probabilities.shape)}")
    if not probabilities.is_floating_point():
        raise ValueError(f"edge maps must be floats in [0, 1], not {probabilities.dtype}")
    on_ridge = ridge_mask(smooth(probabilities.detach().float(), 1), radius)
    if as_scorer:
        probabilities = _faded(smooth(probabilities, 1))
    # The second branch is zero, and has the gradient that we assign.
    return torch.where(on_ridge, probabilities, alpha * (probabilities - probabilities.detach()))


def near_ties(probabilities: Tensor, offset: float, share: float) -> Tensor:
    """The scorer's suppression, but a pixel that an `offset` would save keeps a `share`."""
    smoothed = smooth(probabilities, 1)
    lead = 1.01 * smoothed - _rivals(smoothed, 1)
    kept = torch.where(lead >= 0, smoothed, share * smoothed * (lead >= -0.01 * offset).float())
    return _faded(kept)


def check_nms_settings(alpha: float, radius: int) -> None:
    """Refuse settings that `edge_nms` cannot use."""
    if not 0 <= alpha <= 1:
        raise ValueError(f"alpha must lie in [0, 1], not {alpha}")
    if not isinstance(radius, int) or radius < 1:
        raise ValueError(f"radius is a whole number of pixels, 1 or more, not {radius}")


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


def ridge_mask(strength: Tensor, radius: int = 1) -> Tensor:
    """Mark the pixels of (B, 1, H, W) maps that no pixel across the edge exceeds by over 1%.

    Args:
        strength: Edge strengths, after `smooth` with radius 1.
        radius: How many pixels to look on either side along the edge's normal.
    """
    return 1.01 * strength >= _rivals(strength, radius)


@torch.no_grad()
def _rivals(strength: Tensor, radius: int) -> Tensor:
    height, width = strength.shape[-2:]
    if min(height, width) == 1:
        # Differences need two pixels.
        doubled = strength.expand(-1, -1, max(height, 2), max(width, 2))
        return _rivals(doubled, radius)[..., :height, :width]
    angle = _normal_angle(strength)[:, 0]
    # grid_sample's coordinates run from -1 to 1 along each side.
    x = torch.arange(width, device=strength.device) * (2 / (width - 1)) - 1
    y = torch.arange(height, device=strength.device)[:, None] * (2 / (height - 1)) - 1
    step_x, step_y = angle.cos() * (2 / (width - 1)), angle.sin() * (2 / (height - 1))

    rival = torch.zeros_like(strength)
    for distance in (*range(-radius, 0), *range(1, radius + 1)):
        grid = torch.stack([x + distance * step_x, y + distance * step_y], dim=-1)
        across = grid_sample(strength, grid, padding_mode="border", align_corners=True)
        rival = torch.maximum(rival, across)
    return rival


def _faded(strength: Tensor) -> Tensor:
    # In floats, as OpenCV's dnn clips whole numbers wrongly.
    rows, columns = (
        torch.arange(size, device=strength.device).float() for size in strength.shape[2:]
    )
    half = ((torch.minimum(rows.max(), columns.max()) + 1) / 2).floor()
    rows, columns = ((each / half.clamp(1, _FADED_BORDER)).clamp(max=1) for each in (rows, columns))
    fade = (rows * rows.flip(0))[:, None] * (columns * columns.flip(0))
    return strength * fade


def _normal_angle(strength: Tensor) -> Tensor:
    blurred = smooth(strength, 4)
    dy = _slope(blurred, 2)
    dyy, dxy, dxx = _slope(dy, 2), _slope(dy, 3), _slope(_slope(blurred, 3), 3)
    # A sign of 0 would leave exactly horizontal edges thick, so dxy = 0 counts as negative.
    return torch.atan(torch.where(dxy > 0, -dyy, dyy) / (dxx + 1e-5)).nan_to_num_()


def _slope(maps: Tensor, dim: int) -> Tensor:
    """`torch.gradient`, which ONNX lacks."""

    def part(start: int, stop: int | None) -> Tensor:
        return maps[:, :, start:stop] if dim == 2 else maps[:, :, :, start:stop]

    inner = (part(2, None) - part(0, -2)) / 2
    return torch.cat([part(1, 2) - part(0, 1), inner, part(-1, None) - part(-2, -1)], dim)
