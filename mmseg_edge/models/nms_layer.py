"""AFPN's non-maximum suppression, for configs."""

from mmseg.registry import MODELS
from torch import Tensor, nn

from ..ops.nms import check_nms_settings, edge_nms


@MODELS.register_module()
class NMSLayer(nn.Module):
    """`edge_nms` with its settings.

    Args:
        alpha: The share of the gradient that passes at suppressed pixels.
        radius: How many pixels to look on either side of an edge.
        as_scorer: Smooth the ridges' values and fade the border, as the scorer does.
        floor: The probability that a loss on logits sees at a suppressed pixel, whose own logit
            is infinite. A cross-entropy's slope there is at most its reciprocal.
    """

    def __init__(
        self, alpha: float = 0.4, radius: int = 1, as_scorer: bool = False, floor: float = 0.1
    ) -> None:
        super().__init__()
        check_nms_settings(alpha, radius)
        if not 1e-6 <= floor < 0.5:
            raise ValueError(f"floor must be from 1e-6 to below 0.5, not {floor}")
        self.alpha, self.radius, self.as_scorer, self.floor = alpha, radius, as_scorer, floor

    def forward(self, probabilities: Tensor) -> Tensor:
        return edge_nms(probabilities, self.alpha, self.radius, self.as_scorer)

    def logits(self, thin_edges: Tensor) -> Tensor:
        """Finite logits for the layer's output. A clamp would give its zeros no gradient."""
        return (self.floor + (1 - 2 * self.floor) * thin_edges).logit()
