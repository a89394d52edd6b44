"""RankED's head."""

from typing import Any

import torch
from mmseg.models.decode_heads import UPerHead
from mmseg.registry import MODELS
from torch import Tensor, nn

from .base import EdgeHead


@MODELS.register_module()
class UPerEdgeHead(EdgeHead, UPerHead):
    """mmseg's UPerNet head, giving edge logits at the stride of the backbone's finest level.

    It has no norm layers unless `norm_cfg` names one, and so trains on one image at a time.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for branch in self.psp_modules:
            branch[0] = _AdaptiveAverage(branch[0].output_size)


class _AdaptiveAverage(nn.Module):
    """`AdaptiveAvgPool2d` as two matrix products; ONNX has it only for sizes that divide."""

    def __init__(self, cells: int) -> None:
        super().__init__()
        self.cells = cells

    def forward(self, features: Tensor) -> Tensor:
        return self._means(features, 2) @ features @ self._means(features, 3).t()

    def _means(self, features: Tensor, dim: int) -> Tensor:
        size, device = features.size(dim), features.device
        cell, pixel = torch.arange(self.cells, device=device), torch.arange(size, device=device)
        starts = cell[:, None] * size
        inside = ((pixel + 1) * self.cells > starts) & (pixel * self.cells < starts + size)
        return (inside.float() / inside.float().sum(dim=1, keepdim=True)).to(features.dtype)
