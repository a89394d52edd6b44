"""A few convolutions that redraw a broad edge map in fine lines.

Shapes: B images, each H rows by W columns, with K annotators.
"""

import math

import numpy as np
import torch
from mmcv.cnn import ConvModule
from mmseg.registry import MODELS
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ..ops import edge_nms
from .calibration import calibrated_alone
from .losses.labels import BatchLabels

# Fainter ridges are noise, and would take the matches of the edges beside them.
_FAINTEST_RIDGE = 0.1
# Most pixels are background, so training starts from that.
_FIRST_LOGIT = -4.0
_MAX_TOLERANCE = 50


@MODELS.register_module()
class Sharpener(nn.Module):
    """Learns, for each ridge pixel of a calibrated map, the share of annotators who match it.

    Annotators draw one edge a few pixels apart, so labels as drawn teach a band. Matching them one
    to one with the map's own ridges moves all of them onto one line.

    Args:
        channels: The width of its layers.
        share: Its share of the result, from 0 to 1; the rest is the broad map, which bridges the
            gaps in its lines. Training does not depend on it.
        tolerance: How many pixels a label may be from the ridge that it is matched with.
    """

    soft_only = False

    def __init__(self, channels: int = 16, share: float = 0.8, tolerance: float = 4.3) -> None:
        super().__init__()
        if channels < 1:
            raise ValueError(f"the sharpener needs 1 or more channels, not {channels}")
        if not 0 <= share <= 1:
            raise ValueError(f"the sharpener's share must lie in [0, 1], not {share}")
        if not 1 <= tolerance <= _MAX_TOLERANCE:
            raise ValueError(f"tolerance must be 1 to {_MAX_TOLERANCE} pixels, not {tolerance}")
        self.share, self.tolerance = share, tolerance
        norm = {"type": "BN"}
        logits = nn.Conv2d(channels, 1, 3, padding=1)
        nn.init.constant_(logits.get_parameter("bias"), _FIRST_LOGIT)
        self.layers = nn.Sequential(
            ConvModule(1, channels, 5, padding=2, norm_cfg=norm),
            ConvModule(channels, channels, 3, padding=1, norm_cfg=norm),
            ConvModule(channels, channels, 3, padding=1, norm_cfg=norm),
            logits,
        ).to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, strength: Tensor) -> Tensor:
        """Sharpen calibrated (B, 1, H, W) maps."""
        return (1 - self.share) * strength + self.share * self.layers(strength).sigmoid()

    def loss(self, scores: Tensor, labels: BatchLabels) -> Tensor:
        """The mean cross-entropy on a head's (B, 1, H, W) scores, which get no gradient from it."""
        # Prediction does not need numba, and should not wait for it.
        from ..benchmark.certainty import matched_certainty

        strength = calibrated_alone(scores.detach())
        counted = ~labels.ignore
        ridges = (edge_nms((strength - _FAINTEST_RIDGE).clamp(min=0)) > 0) & counted
        max_dist = self.tolerance / math.hypot(*labels.size)
        targets = [
            matched_certainty(own, annotations.cpu().numpy(), max_dist)
            for own, annotations in zip(ridges[:, 0].cpu().numpy(), labels.annotations, strict=True)
        ]
        target = torch.from_numpy(np.stack(targets))[:, None].to(strength)
        return binary_cross_entropy_with_logits(
            self.layers(strength).float(), target, counted.to(strength)
        )
