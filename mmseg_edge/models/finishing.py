"""What `Prediction` does to a network's scores, in PyTorch: for gradients, and for export.

Shapes: B images, each H rows by W columns.
"""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor
from torch.nn.functional import interpolate

from ..ops import edge_nms
from ..ops.nms import near_ties
from ..prediction import Traits
from ..prediction.sizes import WIDE_RIDGES
from ..ridges import NEAR_TIE
from .detector import EdgeDetector


class Finished(NamedTuple):
    """(B, 1, H, W) maps: a sharpener's input and output, the soft map, and what to suppress."""

    broad: Tensor
    sharpened: Tensor
    soft: Tensor
    ridges: Tensor


def finish(detector: EdgeDetector, traits: Traits, scores: Tensor, size: Sequence[int]) -> Finished:
    """From (B, 1, H, W) scores at the model's own scale to maps of the image's `size`."""
    is_sharpened_small = traits.sharpens and traits.scale <= WIDE_RIDGES
    if traits.scale != 1 and not is_sharpened_small:
        scores = interpolate(scores, size, mode="bilinear")
    broad = detector.calibration(scores) if detector.test_cfg.calibrate else scores
    soft = sharpened = detector.decode_head.sharpener(broad) if traits.sharpens else broad
    ridges = sharpened if traits.thins_sharpened else broad
    if is_sharpened_small:
        soft, ridges = (interpolate(each, size, mode="bilinear") for each in (soft, ridges))
    return Finished(broad, sharpened, soft, ridges)


def suppressed(ridges: Tensor, traits: Traits) -> Tensor:
    """The thin map."""
    if traits.nms_offset:
        return near_ties(ridges, traits.nms_offset, NEAR_TIE)
    return edge_nms(ridges, 0, traits.nms_radius, traits.nms_smooths)
