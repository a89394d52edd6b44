"""Frozen foundation encoders as a backbone.

Shapes: B images, each H rows by W columns, and C channels.
"""

from collections.abc import Sequence
from functools import partial

import torch
from mmcv.cnn import ConvModule
from mmengine.model import BaseModule
from mmseg.registry import MODELS
from torch import Tensor, nn
from torch.nn.functional import linear

from ...ops import mirror_pad
from ..hub import how_to_fetch
from .feature_cache import FeatureCache
from .foundation import ENCODERS, Encoder, frozen_layers

# A whole (3, H, W) image, and the row and column at which a crop of it starts.
Surroundings = tuple[Tensor, tuple[int, int]]
_STEM_STRIDE, _MAX_ENCODERS = 2, 6


@MODELS.register_module()
class FrozenEncoders(BaseModule):
    """The features of one or more encoders, joined where their strides agree, finest first.

    The encoders are no part of this module, so they stay out of optimisers and checkpoints. They
    are fetched when the first image arrives.

    Args:
        encoders: For each, its `type`, "Hiera" or "DINOv2", and the fields of that class.
        stem_channels: The width of two trained convolutions on the image itself, at stride 2. They
            place edges to the pixel. 0 leaves them out.
        pretrained: False gives the encoders random weights, for tests and timings.
    """

    def __init__(
        self, encoders: Sequence[dict], stem_channels: int = 0, pretrained: bool = True
    ) -> None:
        super().__init__()
        if not 1 <= len(encoders) <= _MAX_ENCODERS:
            raise ValueError(f"give 1 to {_MAX_ENCODERS} encoders, not {len(encoders)}")
        if any(each.get("type") not in ENCODERS for each in encoders):
            raise ValueError(f"each encoder needs a type, {' or '.join(ENCODERS)}: {encoders}")
        self.encoders: list[Encoder] = [
            ENCODERS[each["type"]](**{key: each[key] for key in each if key != "type"})
            for each in encoders
        ]
        self.pretrained = pretrained
        self.cache: FeatureCache | None = None
        self.stem = None
        self._levels = [level for encoder in self.encoders for level in encoder.levels]
        if stem_channels:
            layers = {"kernel_size": 3, "padding": 1, "norm_cfg": {"type": "BN"}}
            self.stem = nn.Sequential(
                ConvModule(3, stem_channels, stride=_STEM_STRIDE, **layers),
                ConvModule(stem_channels, stem_channels, **layers),
            )
            self._levels.append((_STEM_STRIDE, stem_channels))
        self.strides = sorted({stride for stride, _ in self._levels})
        self.out_channels = [
            sum(width for stride, width in self._levels if stride == each) for each in self.strides
        ]

    def forward(
        self, images: Tensor, surroundings: Sequence[Surroundings] | None = None
    ) -> list[Tensor]:
        """Encode (B, 3, H, W) images or, given their `surroundings`, cut them from those."""
        if not torch.jit.is_tracing() and any(side % self.strides[-1] for side in images.shape[2:]):
            raise ValueError(
                f"these encoders need images whose sides are multiples of {self.strides[-1]}, not "
                f"{tuple(images.shape[2:])}: set that as crop size and size_divisor"
            )
        with torch.autocast(images.device.type, enabled=False):
            if surroundings is None and (self.cache is None or self.training):
                maps = [level for each in self.encoders for level in self._encode(each, images)]
            else:
                wholes = surroundings or [(image, (0, 0)) for image in images]
                crops = [self._cut(whole, corner, images.shape[2:]) for whole, corner in wholes]
                maps = [torch.stack(each).permute(0, 3, 1, 2) for each in zip(*crops, strict=True)]
        # Whatever type the layers that follow compute in.
        dtype = linear(images.new_ones(1, 1), images.new_ones(1, 1)).dtype
        maps = [each.to(images.device, dtype) for each in maps]
        if self.stem is not None:
            maps.append(self.stem(images.contiguous(memory_format=torch.channels_last)))
        levels = list(zip(maps, self._levels, strict=True))
        return [
            torch.cat([features for features, (stride, _) in levels if stride == each], 1)
            for each in self.strides
        ]

    def _encode(self, encoder: Encoder, images: Tensor) -> list[Tensor]:
        dtype = self.cache.dtype if self.cache else images.dtype
        try:
            layers = frozen_layers(encoder, self.pretrained, images.device, dtype)
        except OSError as error:
            advice = how_to_fetch(each.published for each in self.encoders)
            raise OSError(f"{error}. {advice}") from error
        return encoder.encode(layers, images)

    def _cut(self, whole: Tensor, corner: tuple[int, int], size: Sequence[int]) -> list[Tensor]:
        """The (H / stride, W / stride, C) features of a crop, which know of the whole image."""
        if any(start % self.strides[-1] for start in corner):
            raise ValueError(f"these encoders need crops at a `step` of {self.strides[-1]}")
        for dim in 1, 2:
            whole = mirror_pad(whole, dim, 0, -whole.shape[dim] % self.strides[-1])
        crops = []
        for encoder in self.encoders:
            compute = partial(self._encode_one, encoder, whole)
            maker = encoder, self.pretrained and encoder.published
            maps = self.cache.features(whole, maker, compute) if self.cache else compute()
            for features, (stride, _) in zip(maps, encoder.levels, strict=True):
                for dim in 0, 1:
                    start, length = corner[dim] // stride, size[dim] // stride
                    features = features[(slice(None),) * dim + (slice(start, start + length),)]
                    if missing := length - features.shape[dim]:
                        features = mirror_pad(features, dim, 0, missing)
                crops.append(features)
        return crops

    def _encode_one(self, encoder: Encoder, image: Tensor) -> list[Tensor]:
        return [each[0].permute(1, 2, 0) for each in self._encode(encoder, image[None])]


def use_cache(model: nn.Module, cache: FeatureCache | None) -> None:
    """Have a model's frozen encoders keep their features in a cache, or stop doing so."""
    for module in model.modules():
        if isinstance(module, FrozenEncoders):
            module.cache = cache
