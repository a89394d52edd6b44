"""mmseg's Swin Transformer, started from timm's or the Swin authors' weights."""

import math
import re
from collections.abc import Mapping
from typing import Any

from mmseg.models.backbones import SwinTransformer
from mmseg.models.backbones.swin import ShiftWindowMSA
from mmseg.registry import MODELS
from torch import Tensor
from torch.nn.functional import interpolate

from ..weights import load_exactly, read_weights, refuse_init_cfg

_RENAMES = {
    r"^layers\.": "stages.",
    r"^patch_embed\.proj\.": "patch_embed.projection.",
    r"\.attn\.(?!w_msa)": ".attn.w_msa.",
    r"\.mlp\.fc1\.": ".ffn.layers.0.0.",
    r"\.mlp\.fc2\.": ".ffn.layers.1.",
}
# The classifier, and buffers that follow from the window's size.
_UNUSED = re.compile(r"^(head|norm)\.|attn_mask$|relative_position_index$")
_MAY_START_FRESH = re.compile(r"^norm\d\.|relative_position_index$")


class _AttentionForAnyBatch(ShiftWindowMSA):
    def window_reverse(self, windows: Tensor, height: int, width: int) -> Tensor:
        # mmseg turns the batch's size into a constant, but a graph's number of windows varies.
        side, channels = self.window_size, windows.shape[-1]
        grid = windows.view(-1, height // side, width // side, side, side, channels)
        return grid.transpose(2, 3).reshape(-1, height, width, channels)


@MODELS.register_module()
class SwinEncoder(SwinTransformer):
    """mmseg's `SwinTransformer`, which takes any input size, with strict loading.

    Args:
        weights: A timm name or a file. None starts from random weights.
        **kwargs: Those of `SwinTransformer`.
    """

    def __init__(self, weights: str | None = None, **kwargs: Any) -> None:
        refuse_init_cfg(kwargs.get("init_cfg") or kwargs.get("pretrained"))
        super().__init__(**kwargs)
        self.weights = weights
        self.out_channels = [self.num_features[index] for index in sorted(self.out_indices)]
        for module in self.modules():
            if type(module) is ShiftWindowMSA:
                module.__class__ = _AttentionForAnyBatch

    def init_weights(self) -> None:
        if self.weights is None:
            super().init_weights()
            return
        own = self.state_dict()
        fresh = {key: value for key, value in own.items() if _MAY_START_FRESH.search(key)}
        converted = convert_swin_weights(read_weights(self.weights), own)
        load_exactly(self, fresh | converted, self.weights)


def convert_swin_weights(
    weights: Mapping[str, Tensor], own: Mapping[str, Tensor]
) -> dict[str, Tensor]:
    """Bring weights into mmseg's layout, and their bias tables to the sizes of those in `own`."""
    weights = {key.removeprefix("backbone."): value for key, value in weights.items()}
    is_foreign = "layers.0.blocks.0.norm1.weight" in weights
    # timm merges patches at the start of a stage, the others at the end of the one before.
    merges_late = is_foreign and "layers.0.downsample.reduction.weight" not in weights
    converted = {}
    for key, value in weights.items():
        for pattern, replacement in _RENAMES.items():
            key = re.sub(pattern, replacement, key)
        if _UNUSED.search(key):
            continue
        if is_foreign and ".downsample." in key:
            _, stage, rest = key.split(".", 2)
            key, value = f"stages.{int(stage) - merges_late}.{rest}", _reorder_patches(value)
        if key.endswith("relative_position_bias_table") and key in own:
            value = _resize_bias_table(value, len(own[key]))
        converted[key] = value
    return converted


def _reorder_patches(value: Tensor) -> Tensor:
    """From (column, row, channel) of each 2×2 patch to mmseg's (channel, row, column)."""
    return value.unflatten(-1, (2, 2, -1)).transpose(-1, -3).flatten(-3)


def _resize_bias_table(table: Tensor, entries: int) -> Tensor:
    old_side, new_side = math.isqrt(len(table)), math.isqrt(entries)
    square = table.float().T.reshape(1, -1, old_side, old_side)
    return interpolate(square, (new_side, new_side), mode="bicubic").flatten(2)[0].T
