"""A head that is cheap enough for a laptop."""

from collections.abc import Sequence
from typing import Any

from mmcv.cnn import ConvModule
from mmseg.registry import MODELS
from torch import Tensor, nn
from torch.nn.functional import interpolate, pixel_shuffle

from .base import EdgeHead


@MODELS.register_module()
class FPNEdgeHead(EdgeHead):
    """A narrow top-down feature pyramid that ends in a pixel shuffle.

    Args:
        upscale: How many times finer the logits are than the backbone's finest level.
        **kwargs: Those of `EdgeHead`.
    """

    def __init__(self, upscale: int = 2, dropout_ratio: float = 0.0, **kwargs: Any) -> None:
        super().__init__(input_transform="multiple_select", dropout_ratio=dropout_ratio, **kwargs)
        self.upscale = upscale
        layers = {"norm_cfg": self.norm_cfg, "act_cfg": self.act_cfg}
        self.lateral_convs = nn.ModuleList(
            ConvModule(width, self.channels, 1, norm_cfg=self.norm_cfg, act_cfg=None)
            for width in self.in_channels
        )
        self.fpn_convs = nn.ModuleList(
            ConvModule(self.channels, self.channels, 3, padding=1, **layers)
            for _ in self.in_channels
        )
        self.conv_seg = nn.Conv2d(self.channels, upscale**2, 3, padding=1)

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        levels = zip(
            self._transform_inputs(inputs), self.lateral_convs, self.fpn_convs, strict=True
        )
        coarser = None
        for features, lateral_conv, fpn_conv in reversed(list(levels)):
            merged = lateral_conv(features)
            if coarser is not None:
                merged = merged + interpolate(coarser, merged.shape[2:], mode="bilinear")
            coarser = fpn_conv(merged)
        return pixel_shuffle(self.cls_seg(coarser), self.upscale)
