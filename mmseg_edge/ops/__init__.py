"""Tensors in, tensors out. Imports only torch."""

from .nms import ridge_mask, smooth
from .padding import mirror_pad
from .rank_sort import rank_sort_loss

__all__ = ["mirror_pad", "rank_sort_loss", "ridge_mask", "smooth"]
