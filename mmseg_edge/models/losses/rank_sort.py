"""RankED's loss, for configs."""

from functools import partial

from mmseg.registry import MODELS
from torch import Tensor, nn

from ...ops import rank_sort_loss


@MODELS.register_module()
class RankSortLoss(nn.Module):
    """`rank_sort_loss` with its settings, times `loss_weight`."""

    takes = "probabilities"

    def __init__(
        self,
        delta: float = 0.1,
        sort_weight: float = 2.0,
        sort_delta: float | None = None,
        interpolated: bool = False,
        loss_weight: float = 1.0,
        loss_name: str = "loss_rank_sort",
    ) -> None:
        super().__init__()
        self.loss = partial(
            rank_sort_loss,
            delta=delta,
            sort_weight=sort_weight,
            sort_delta=sort_delta,
            interpolated=interpolated,
        )
        self.loss_weight = loss_weight
        self.loss_name = loss_name

    def forward(self, scores: Tensor, certainty: Tensor, ignore: Tensor | None = None) -> Tensor:
        return self.loss_weight * self.loss(scores, certainty, ignore=ignore)
