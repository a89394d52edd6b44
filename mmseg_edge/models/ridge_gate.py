"""A few convolutions that dim the flanks of a broad map's edges, and leave their crests.

Shapes: B images, each H rows by W columns.
"""

import numpy as np
import torch
from mmcv.cnn import ConvModule
from mmseg.registry import MODELS
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, conv2d, pad

from ..ridges import thin_out
from .calibration import calibrated_alone
from .losses.labels import BatchLabels

_REACH = 3
# Fainter ridges are noise.
_FAINTEST_RIDGE = 0.05
# Its task is the same everywhere, so it learns from this many crops, and this much of each.
_CROPS, _SIDE = 2, 80


@MODELS.register_module()
class RidgeGate(nn.Module):
    """A sharpener that learns where a map's own thin lines lie, and so needs no labels.

    It changes only the soft map: suppression works best on the broad one.

    Args:
        channels: The width of its layers.
        share: How much of their strength the flanks lose, from 0 to 1.
    """

    soft_only = True

    def __init__(self, channels: int = 16, share: float = 0.5) -> None:
        super().__init__()
        if channels < 1 or not 0 <= share <= 1:
            raise ValueError(f"the gate needs channels, and a share in [0, 1]: {channels}, {share}")
        self.share = share
        self.slopes = nn.Conv2d(1, channels, 2 * _REACH + 1, bias=False)
        self.layers = nn.Sequential(
            ConvModule(channels, 2 * channels, 1, norm_cfg={"type": "BN"}),
            ConvModule(2 * channels, channels, 1, norm_cfg={"type": "BN"}),
            ConvModule(channels, channels, 3, padding=1, norm_cfg={"type": "BN"}),
            nn.Conv2d(channels, 1, 3, padding=1),
        ).to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, strength: Tensor) -> Tensor:
        """Sharpen calibrated (B, 1, H, W) maps."""
        return strength * (1 - self.share + self.share * self._logits(strength).sigmoid())

    def loss(self, scores: Tensor, labels: BatchLabels) -> Tensor:
        """The cross-entropy on a head's (B, 1, H, W) scores, which get no gradient from it."""
        # Prediction does not need numba, and should not wait for it.
        from ..benchmark import thin

        strength = calibrated_alone(scores.detach())[:_CROPS, :, :_SIDE, :_SIDE]
        crests = [thin(thin_out(each) > _FAINTEST_RIDGE) for each in strength[:, 0].cpu().numpy()]
        target = torch.from_numpy(np.stack(crests))[:, None].to(strength)
        logits = self._logits(strength).float()
        # Suppression fades the border, and mistakes show as much as the map is bright.
        inner = ..., slice(_REACH, -_REACH), slice(_REACH, -_REACH)
        return binary_cross_entropy_with_logits(logits[inner], target[inner], strength[inner])

    def _logits(self, strength: Tensor) -> Tensor:
        # Only a ridge's shape matters, not its height or contrast. Its crest is too flat for
        # half precision.
        with torch.autocast(strength.device.type, enabled=False):
            kernels = self.slopes.weight - self.slopes.weight.mean(dim=(2, 3), keepdim=True)
            slopes = conv2d(pad(strength, 4 * [_REACH], "replicate"), kernels)
            slopes = slopes.contiguous(memory_format=torch.channels_last)
            shapes = slopes * (slopes.square().mean(dim=1, keepdim=True) + 1e-6).rsqrt()
        return self.layers(shapes)
