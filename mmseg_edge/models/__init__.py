"""Registered backbones, heads, losses and segmentors."""

from ..extras import import_training_extra

import_training_extra()

from .backbones.frozen import FrozenEncoders
from .backbones.swin import SwinEncoder
from .backbones.timm_encoder import TimmEncoder
from .detector import EdgeDetector
from .heads.afpn import AFPN
from .heads.base import EdgeHead
from .heads.fpn import FPNEdgeHead
from .heads.hed import HED
from .heads.uper import UPerEdgeHead
from .losses.base import EdgeLoss
from .losses.classification import EdgeCrossEntropyLoss, EdgeDiceLoss
from .losses.ods_f import ODSFLoss
from .losses.rank_sort import RankSortLoss
from .nms_layer import NMSLayer
from .rgb_hha import RGBHHADetector
from .ridge_gate import RidgeGate
from .sharpener import Sharpener
from .tta import EdgeTTAModel

__all__ = [
    "AFPN",
    "HED",
    "EdgeCrossEntropyLoss",
    "EdgeDetector",
    "EdgeDiceLoss",
    "EdgeHead",
    "EdgeLoss",
    "EdgeTTAModel",
    "FPNEdgeHead",
    "FrozenEncoders",
    "NMSLayer",
    "ODSFLoss",
    "RGBHHADetector",
    "RankSortLoss",
    "RidgeGate",
    "Sharpener",
    "SwinEncoder",
    "TimmEncoder",
    "UPerEdgeHead",
]
