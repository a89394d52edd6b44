"""The RankED authors' released checkpoints, which are in MMSegmentation 0.11's layout."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from .backbones.swin import convert_swin_weights

_EMBEDDING = "backbone.patch_embed.projection."
# The release normalises blue, green and red with ImageNet's figures for red, green and blue.
_MEAN, _STD = (103.53, 116.28, 123.675), (57.375, 57.12, 58.395)


def is_ranked_release(weights: Mapping[str, Tensor]) -> bool:
    return "backbone.layers.0.blocks.0.norm1.weight" in weights


def convert_ranked_release(weights: Mapping[str, Tensor], model: nn.Module) -> dict[str, Tensor]:
    """The weights with which `model`, from its own input, computes the release's raw scores."""
    own = model.state_dict()
    backbone = {key: value for key, value in weights.items() if key.startswith("backbone.")}
    converted = {
        # The release has no calibration, so the model's own stays.
        **{k: v for k, v in own.items() if k.startswith("calibration.") or "position_index" in k},
        **{k: v for k, v in weights.items() if k not in backbone and ".last_norm." not in k},
        **{f"backbone.{k}": v for k, v in convert_swin_weights(backbone, {}).items()},
    }

    # The patch embedding is linear, so it can absorb the other channel order and normalisation.
    kernel = converted[_EMBEDDING + "weight"].flip(1)
    their_mean, their_std, mean, std = (
        torch.as_tensor(each).to(kernel).view(3, 1, 1)
        for each in (_MEAN, _STD, model.data_preprocessor.mean, model.data_preprocessor.std)
    )
    offset = (kernel * (mean - their_mean) / their_std).sum(dim=(1, 2, 3))
    converted[_EMBEDDING + "weight"] = kernel * std / their_std
    converted[_EMBEDDING + "bias"] = converted[_EMBEDDING + "bias"] + offset
    return converted
