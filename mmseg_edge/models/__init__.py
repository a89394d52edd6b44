"""Registered backbones, heads, losses and segmentors."""

from .backbones.swin import SwinEncoder
from .backbones.timm_encoder import TimmEncoder
from .detector import EdgeDetector
from .heads.base import EdgeHead
from .heads.fpn import FPNEdgeHead
from .heads.uper import UPerEdgeHead
from .losses.rank_sort import RankSortLoss
from .tta import EdgeTTAModel

__all__ = [
    "EdgeDetector",
    "EdgeHead",
    "EdgeTTAModel",
    "FPNEdgeHead",
    "RankSortLoss",
    "SwinEncoder",
    "TimmEncoder",
    "UPerEdgeHead",
]
