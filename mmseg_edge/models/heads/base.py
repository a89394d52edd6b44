"""What every edge head shares: one output channel, its resizing, and its losses.

Shapes: B images, each H rows by W columns.
"""

from collections.abc import Sequence
from typing import Any

import torch
from mmseg.models.decode_heads.decode_head import BaseDecodeHead
from mmseg.models.losses import CrossEntropyLoss
from mmseg.structures import SegDataSample
from torch import Tensor, nn
from torch.nn.functional import interpolate


class EdgeHead(BaseDecodeHead):
    """A head whose `forward` returns one channel of logits, at its own stride.

    An edge loss has a `loss_name`, says in `takes` whether it wants "logits" or "probabilities",
    and is called with those, the certainty and the mask of ignored pixels, all (B, 1, H, W).

    Args:
        in_channels: The widths of the backbone's levels, finest first.
        loss_decode: An edge loss or mmseg's sigmoid cross-entropy, or a list of them.
        sigmoid_before_resize: Enlarge probabilities, as RankED does, and not logits.
        **kwargs: Those of mmseg's `BaseDecodeHead`.
    """

    def __init__(
        self,
        in_channels: Sequence[int],
        loss_decode: dict | Sequence[dict],
        sigmoid_before_resize: bool = True,
        **kwargs: Any,
    ) -> None:
        kwargs.setdefault("in_index", list(range(len(in_channels))))
        super().__init__(
            in_channels=in_channels,
            num_classes=2,
            out_channels=1,
            threshold=0.5,
            loss_decode=[loss_decode] if isinstance(loss_decode, dict) else loss_decode,
            **kwargs,
        )
        self.sigmoid_before_resize = sigmoid_before_resize
        for loss in self.loss_decode:
            _check_loss(loss)

    def predict_by_feat(self, seg_logits: Tensor, batch_img_metas: list[dict]) -> Tensor:
        """Return (B, 1, H, W) probabilities, uncalibrated."""
        return self._probabilities(seg_logits, batch_img_metas[0]["img_shape"])

    def loss_by_feat(
        self, seg_logits: Tensor, batch_data_samples: list[SegDataSample]
    ) -> dict[str, Tensor]:
        if "gt_edge_map" not in batch_data_samples[0]:
            raise ValueError("there is no training target: add CertaintyMap to the pipeline")
        labels = torch.stack([sample.gt_edge_map.data for sample in batch_data_samples])
        size = labels.shape[2:]
        losses: dict[str, Tensor] = {}
        for loss in self.loss_decode:
            if isinstance(loss, CrossEntropyLoss):
                logits = self._resize(seg_logits, size)
                value = loss(logits, labels[:, 0], ignore_index=self.ignore_index)
            else:
                output = self._probabilities if loss.takes == "probabilities" else self._resize
                value = loss(output(seg_logits, size), labels, labels == self.ignore_index)
            losses[loss.loss_name] = losses.get(loss.loss_name, 0) + value
        return losses

    def _probabilities(self, logits: Tensor, size: Sequence[int]) -> Tensor:
        # In half precision, the scores near 0.5 would collapse into a few hundred values.
        if self.sigmoid_before_resize:
            return self._resize(logits.float().sigmoid(), size)
        return self._resize(logits, size).sigmoid()

    def _resize(self, maps: Tensor, size: Sequence[int]) -> Tensor:
        return interpolate(maps.float(), size, mode="bilinear", align_corners=self.align_corners)


def _check_loss(loss: nn.Module) -> None:
    if isinstance(loss, CrossEntropyLoss):
        if not loss.use_sigmoid:
            raise ValueError(
                "an edge head has one channel, whose softmax is always 1, so a softmax loss "
                "would learn nothing: set use_sigmoid=True, or use RankSortLoss"
            )
    elif getattr(loss, "takes", None) not in ("logits", "probabilities"):
        raise ValueError(
            f"{type(loss).__name__} expects class labels or a softmax over classes, but an edge "
            "head has one channel and soft labels: use RankSortLoss, or CrossEntropyLoss with "
            "use_sigmoid=True"
        )
