"""Any timm model as a backbone."""

import inspect
from collections.abc import Sequence
from typing import Any

import timm
import torch
from mmengine.model import BaseModule
from mmseg.registry import MODELS
from torch import Tensor, nn

from ..weights import load_exactly, read_weights, refuse_init_cfg

_ANY_SIZE = {"dynamic_img_size": True, "strict_img_size": False}


@MODELS.register_module()
class TimmEncoder(BaseModule):
    """The (B, C, H, W) feature maps of a timm model. Building it needs no network.

    Args:
        model_name: The architecture, such as "resnet18".
        weights: A timm name, such as "resnet18.a1_in1k", or a file. None starts from random ones.
        out_indices: Which of timm's feature levels to return; timm's choice by default.
        norm_eval: Keep BatchNorm's statistics fixed in training.
        freeze_depthwise: Leave the depthwise convolutions as they are. On a CPU, their gradients
            take a third of a ConvNeXt's step.
        **kwargs: Passed to `timm.create_model`.
    """

    def __init__(
        self,
        model_name: str,
        weights: str | None = None,
        out_indices: Sequence[int] | None = None,
        norm_eval: bool = False,
        freeze_depthwise: bool = False,
        init_cfg: None = None,
        **kwargs: Any,
    ) -> None:
        refuse_init_cfg(init_cfg or kwargs.get("pretrained"))
        super().__init__()
        self.weights = weights
        self.norm_eval = norm_eval
        with torch.device("meta"):
            # As published, so that `kwargs` such as `depths` may leave blocks out.
            whole_model = timm.create_model(model_name)
        self.whole_model_keys = {_plain(key) for key in whole_model.state_dict()}

        # Transformers insist on their pretraining size unless told otherwise.
        accepted = inspect.signature(type(whole_model)).parameters
        options: dict[str, Any] = {key: on for key, on in _ANY_SIZE.items() if key in accepted}
        if out_indices is not None:
            options["out_indices"] = tuple(sorted(out_indices))
        model: Any = timm.create_model(model_name, features_only=True, **(options | kwargs))
        self.model = model
        self.out_channels = model.feature_info.channels()
        for layer in model.modules() if freeze_depthwise else ():
            if isinstance(layer, nn.Conv2d) and layer.groups == layer.in_channels > 1:
                layer.requires_grad_(False)

    def init_weights(self) -> None:
        if self.weights is None:
            return
        own = self.model.state_dict()
        own_keys = {_plain(key): key for key in own}
        # Old files lack BatchNorm's step counters, which affect nothing.
        weights = {key: value for key, value in own.items() if key.endswith("num_batches_tracked")}
        for key, value in read_weights(self.weights).items():
            # Only the classifier, and the levels and blocks that we cut off, may go unused.
            if _plain(key) in own_keys or _plain(key) not in self.whole_model_keys:
                weights[own_keys.get(_plain(key), key)] = value
        load_exactly(self.model, weights, self.weights)

    def train(self, mode: bool = True) -> "TimmEncoder":
        super().train(mode)
        for module in self.modules():
            if self.norm_eval and isinstance(module, nn.BatchNorm2d | nn.SyncBatchNorm):
                module.eval()
        return self

    def forward(self, images: Tensor) -> list[Tensor]:
        features = self.model(images.contiguous(memory_format=torch.channels_last))
        if getattr(self.model, "output_fmt", None) == "NHWC":
            return [level.permute(0, 3, 1, 2) for level in features]
        return features


def _plain(key: str) -> str:
    """timm's feature extractors nest a model under `model`, or flatten `a.0` into `a_0`."""
    return key.removeprefix("model.").replace(".", "_")
