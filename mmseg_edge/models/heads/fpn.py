"""A head that is cheap enough for a laptop."""

from collections.abc import Sequence
from typing import Any

import torch
from mmcv.cnn import ConvModule
from mmseg.registry import MODELS
from torch import Tensor, nn
from torch.nn.functional import interpolate, pixel_shuffle

from ...prediction.detail import LEVELS
from .base import EdgeHead


@MODELS.register_module()
class FPNEdgeHead(EdgeHead):
    """A narrow top-down feature pyramid that ends in a pixel shuffle.

    Args:
        upscale: How many times finer the logits are than the backbone's finest level.
        widths: Each level's own number of channels, finest first, in place of `channels`. Fine
            levels cost the most, and can be narrow.
        input_dropout: Normalise the backbone's features, and drop this share of their channels in
            training. Frozen encoders need both.
        **kwargs: Those of `EdgeHead`.
    """

    can_have_detail = True

    def __init__(
        self,
        upscale: int = 2,
        widths: Sequence[int] | None = None,
        input_dropout: float | None = None,
        dropout_ratio: float = 0.0,
        **kwargs: Any,
    ) -> None:
        if widths:
            kwargs["channels"] = widths[0]
        super().__init__(input_transform="multiple_select", dropout_ratio=dropout_ratio, **kwargs)
        widths = widths or len(self.in_channels) * [self.channels]
        if len(widths) != len(self.in_channels):
            raise ValueError(f"the backbone has {len(self.in_channels)} levels, unlike {widths=}")
        self.upscale = upscale
        layers = {"norm_cfg": self.norm_cfg, "act_cfg": self.act_cfg}
        self.input_layers = nn.ModuleList(
            nn.Identity()
            if input_dropout is None
            else nn.Sequential(_Standardise(width), nn.Dropout2d(input_dropout))
            for width in self.in_channels
        )
        self.lateral_convs = nn.ModuleList(
            ConvModule(given, width, 1, norm_cfg=self.norm_cfg, act_cfg=None)
            for given, width in zip(self.in_channels, widths, strict=True)
        )
        self.fpn_convs = nn.ModuleList(
            ConvModule(width, finer, 3, padding=1, **layers)
            for finer, width in zip([widths[0], *widths], widths, strict=False)
        )
        maps = len(LEVELS) if self.with_detail else 1
        self.conv_seg = nn.Conv2d(self.channels, maps * upscale**2, 3, padding=1)

    def forward(self, inputs: Sequence[Tensor]) -> Tensor:
        inputs, coarser = self._transform_inputs(inputs), None
        for level in reversed(range(len(inputs))):
            merged = self.lateral_convs[level](self.input_layers[level](inputs[level]))
            if coarser is not None:
                merged = merged + _enlarged(coarser, merged.shape[2:])
            coarser = self.fpn_convs[level](merged)
        return pixel_shuffle(self.cls_seg(coarser), self.upscale)


class _Standardise(nn.BatchNorm2d):
    """BatchNorm with nothing to learn, so that no gradient of a frozen encoder's maps is needed."""

    def __init__(self, channels: int) -> None:
        super().__init__(channels, affine=False)
        # The ONNX exporter needs these to know the number of channels.
        for name, value in ("weight", 1.0), ("bias", 0.0):
            delattr(self, name)
            self.register_buffer(name, torch.full([channels], value), persistent=False)


def _enlarged(features: Tensor, size: Sequence[int]) -> Tensor:
    # onnxruntime is several times faster with a factor than with a size.
    if all(int(new) == 2 * int(old) for old, new in zip(features.shape[2:], size, strict=True)):
        return interpolate(features, scale_factor=2, mode="bilinear")
    return interpolate(features, size, mode="bilinear")
