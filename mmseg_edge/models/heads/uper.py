"""RankED's head."""

from mmseg.models.decode_heads import UPerHead
from mmseg.registry import MODELS

from .base import EdgeHead


@MODELS.register_module()
class UPerEdgeHead(EdgeHead, UPerHead):
    """mmseg's UPerNet head, giving edge logits at the stride of the backbone's finest level.

    It has no norm layers unless `norm_cfg` names one, and so trains on one image at a time.
    """
