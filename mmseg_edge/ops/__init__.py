"""Tensors in, tensors out. Imports only torch."""

from .nms import ridge_mask, smooth
from .rank_sort import rank_sort_loss

__all__ = ["rank_sort_loss", "ridge_mask", "smooth"]
