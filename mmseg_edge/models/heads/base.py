"""What every edge head shares: one output channel, its resizing, its thinning and its losses.

Shapes: B images, each H rows by W columns.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from mmseg.models.decode_heads.decode_head import BaseDecodeHead
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample
from torch import Tensor, nn
from torch.nn.functional import interpolate

from ...ops import at_least_float
from ...prediction.detail import DEFAULT_DETAIL, LEVELS
from ..losses.base import check_loss
from ..losses.imitation import imitation_loss
from ..losses.labels import BatchLabels, Output

Losses = dict | Sequence[dict] | None


class EdgeHead(BaseDecodeHead):
    """A head whose `forward` returns one channel of logits, at its own stride.

    A head with side outputs also overrides `forward_levels`, and says how many in `levels`.

    Args:
        in_channels: The widths of the backbone's levels, finest first.
        loss_decode: The loss, or list of losses, on the output and on each side output.
        level_weights: A factor on those for the output, then for each side output, finest first.
        sharpener: A `Sharpener` or `RidgeGate`, which runs after all averaging, before `nms`.
        nms: An `NMSLayer`. The detector applies it last, so its predictions are thin.
        loss_after_nms: The loss, or list of losses, on that layer's output.
        with_detail: Give three channels: coarse, middle and fine edges. Each learns from the
            datasets whose `details` name it.
        detail_weights: A factor on the labels' losses at each of those.
        taught_weight: The weight of the cross-entropy with a teacher's maps.
        sigmoid_before_resize: Enlarge probabilities, as RankED does, and not logits.
        **kwargs: Those of mmseg's `BaseDecodeHead`.
    """

    can_have_detail = False

    def __init__(
        self,
        in_channels: Sequence[int],
        loss_decode: Losses = None,
        level_weights: Sequence[float] | None = None,
        sharpener: dict | None = None,
        nms: dict | None = None,
        loss_after_nms: Losses = None,
        sigmoid_before_resize: bool = True,
        with_detail: bool = False,
        detail_weights: Sequence[float] = (1.0, 1.0, 1.0),
        taught_weight: float = 50.0,
        **kwargs: Any,
    ) -> None:
        kwargs.setdefault("in_index", list(range(len(in_channels))))
        binary = {"num_classes": 2, "out_channels": 1, "threshold": 0.5}
        if kwargs.pop("num_classes", 2) not in (1, 2) or kwargs.pop("out_channels", 1) not in (
            1,
            None,
        ):
            raise ValueError("an edge head has num_classes=2 and out_channels=1")
        if kwargs.pop("threshold", None) is not None:
            raise ValueError("an edge head takes no `threshold`, as that is calibrated in training")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "For binary segmentation")
            super().__init__(
                in_channels=in_channels, loss_decode=_as_list(loss_decode), **binary, **kwargs
            )
        self.sigmoid_before_resize = sigmoid_before_resize
        self.with_detail, self.taught_weight = with_detail, taught_weight
        self.detail_weights = dict(zip(LEVELS, detail_weights, strict=True))
        if with_detail and not self.can_have_detail:
            raise ValueError(f"{type(self).__name__} has no levels of detail; FPNEdgeHead has")
        self.level_weights = [1.0] * self.levels if level_weights is None else list(level_weights)
        if nms is True or sharpener is True:
            raise ValueError(
                "nms and sharpener take configs: dict(type='NMSLayer') and dict(type='Sharpener')"
            )
        self.sharpener = MODELS.build(sharpener) if sharpener else None
        self.nms = MODELS.build(nms) if nms else None
        self.loss_after_nms = nn.ModuleList(map(MODELS.build, _as_list(loss_after_nms)))
        self._check_losses()

    @property
    def levels(self) -> int:
        """How many maps `forward_levels` returns."""
        return 1

    def forward_levels(self, inputs: Sequence[Tensor]) -> list[Tensor]:
        """The logits of the output, then those of each side output."""
        return [self(inputs)]

    def predict_by_feat(self, seg_logits: Tensor, batch_img_metas: list[dict]) -> Tensor:
        """Return each channel's probabilities, uncalibrated and before the NMS layer."""
        return self._probabilities(seg_logits, batch_img_metas[0]["img_shape"])

    def loss(
        self, inputs: Sequence[Tensor], batch_data_samples: list[SegDataSample], train_cfg: Any
    ) -> dict[str, Tensor]:
        samples, levels = batch_data_samples, self.forward_levels(inputs)
        losses: dict[str, Any] = defaultdict(int)
        for channel, detail in enumerate(LEVELS if self.with_detail else [DEFAULT_DETAIL]):
            if chosen := [at for at, each in enumerate(samples) if self._teaches(each, detail)]:
                labels = BatchLabels([samples[at] for at in chosen], self.ignore_index, detail)
                rows = chosen if len(chosen) < len(samples) else slice(None)
                own = [each[rows, channel, None] for each in levels]
                for name, value in self._loss_terms(own, labels):
                    losses[name] += self.detail_weights[detail] * value * len(chosen) / len(samples)
        if chosen := [at for at, each in enumerate(samples) if "gt_taught" in each]:
            labels = BatchLabels([samples[at] for at in chosen], self.ignore_index)
            cost = imitation_loss(self._resize(levels[0][chosen, :], labels.size), labels)
            losses["loss_taught"] = self.taught_weight * cost * len(chosen) / len(samples)
        if self.sharpener is not None:
            labels = BatchLabels(samples, self.ignore_index)
            lacks = [not self._teaches(each, DEFAULT_DETAIL) for each in samples]
            labels.ignore |= labels.ignore.new_tensor(lacks).view(-1, 1, 1, 1)
            middle = levels[0].detach()[:, int(self.with_detail), None]
            scores = self._probabilities(middle, labels.size)
            losses["loss_sharpener"] = self.sharpener.loss(scores, labels)
        return dict(losses)

    def _teaches(self, sample: SegDataSample, detail: float) -> bool:
        """Whether a sample has labels for a level. A head without levels takes any labels."""
        is_for_it = not self.with_detail or detail in sample.get("details", [DEFAULT_DETAIL])
        return is_for_it and "gt_taught" not in sample

    def _loss_terms(
        self, levels: list[Tensor], labels: BatchLabels
    ) -> Iterator[tuple[str, Tensor]]:
        outputs = [self._output(logits, labels.size) for logits in levels]
        for level, (output, weight) in enumerate(zip(outputs, self.level_weights, strict=True)):
            for loss in self.loss_decode:
                prefix = "side." if level else ""
                yield prefix + loss.loss_name, weight * labels.cost(loss, output)
        if self.nms is not None and self.loss_after_nms:
            nms = self.nms
            thin_edges = nms(outputs[0].probabilities())
            output = Output(lambda: nms.logits(thin_edges), lambda: thin_edges)
            for loss in self.loss_after_nms:
                yield f"nms.{loss.loss_name}", labels.cost(loss, output)

    def _output(self, logits: Tensor, size: Sequence[int]) -> Output:
        return Output(lambda: self._resize(logits, size), lambda: self._probabilities(logits, size))

    def _probabilities(self, logits: Tensor, size: Sequence[int]) -> Tensor:
        # In half precision, the scores near 0.5 would collapse into a few hundred values.
        if self.sigmoid_before_resize:
            return self._resize(at_least_float(logits).sigmoid(), size)
        return self._resize(logits, size).sigmoid()

    def _resize(self, maps: Tensor, size: Sequence[int]) -> Tensor:
        return interpolate(
            at_least_float(maps), size, mode="bilinear", align_corners=self.align_corners
        )

    def _check_losses(self) -> None:
        for loss in *self.loss_decode, *self.loss_after_nms:
            check_loss(loss)
        if self.loss_after_nms and self.nms is None:
            raise ValueError(
                "loss_after_nms needs an NMS layer: add nms=dict(type='NMSLayer'), or move the "
                "loss to loss_decode. To see a model's map before its layer, set test_cfg.nms=False"
            )
        if len(self.level_weights) != self.levels or min(self.level_weights) < 0:
            raise ValueError(
                f"level_weights needs {self.levels} numbers of 0 or more, one for the output and "
                f"one for each side output, not {self.level_weights}"
            )
        if not (self.loss_after_nms or (self.loss_decode and self.level_weights[0])):
            raise ValueError(
                "no loss reaches the head's output: give it a loss_decode and a first level weight "
                "above 0, or a loss_after_nms"
            )
        if self.levels > 1 and not self.loss_decode:
            raise ValueError(
                "the side outputs need a loss_decode; to leave them untrained, give them level "
                "weights of 0"
            )


def _as_list(losses: Losses) -> list[dict]:
    return [losses] if isinstance(losses, dict) else list(losses or [])
