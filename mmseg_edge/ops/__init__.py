"""Tensors in, tensors out. Imports only torch."""

from importlib.util import find_spec

from ..extras import require_training_extra

if not find_spec("torch"):
    require_training_extra()

from .classification import edge_cross_entropy, edge_dice_loss
from .nms import edge_nms, ridge_mask, smooth
from .ods_f import ods_f_loss
from .padding import mirror_pad
from .precision import at_least_float
from .rank_sort import rank_sort_loss

__all__ = [
    "at_least_float",
    "edge_cross_entropy",
    "edge_dice_loss",
    "edge_nms",
    "mirror_pad",
    "ods_f_loss",
    "rank_sort_loss",
    "ridge_mask",
    "smooth",
]
