"""Registered datasets and transforms.

A dataset gives each sample an `img_path`, its `labels` (an `mmseg_edge.io.Labels`), a unique
`name`, the tolerance `max_dist`, and the `details` that its labels stand for. The transforms add:

- `strokes`: each annotator's edge pixels and their certainties, as `Strokes`.
- `outside`: (H, W) bool, the part of a crop that lies beyond the image.
- `surroundings`: the whole (3, H, W) view that a crop is from, and the crop's place in it.
- `taught`: (H, W, 3) 8-bit strengths to imitate, at each level of detail.
"""

from ..extras import import_training_extra

import_training_extra()

from .base import EdgeDataset
from .certainty import CertaintyMap
from .folders import EdgeFolderDataset
from .geometry import RandomEdgeCrop
from .graphics import GraphicsDataset
from .loading import LoadEdgeAnnotations, LoadPhoto, StackHHA
from .packing import PackEdgeInputs
from .public import (
    BRINDDataset,
    BSDS500Dataset,
    HEDBSDSDataset,
    MulticueDataset,
    NYUDDataset,
    PascalEdgeDataset,
)
from .strokes import Strokes
from .teaching import LoadLesson, TaughtDataset, TeachFromLabels
from .views import RandomViewCrop
from .wear import RandomWear

__all__ = [
    "BRINDDataset",
    "BSDS500Dataset",
    "CertaintyMap",
    "EdgeDataset",
    "EdgeFolderDataset",
    "GraphicsDataset",
    "HEDBSDSDataset",
    "LoadEdgeAnnotations",
    "LoadLesson",
    "LoadPhoto",
    "MulticueDataset",
    "NYUDDataset",
    "PackEdgeInputs",
    "PascalEdgeDataset",
    "RandomEdgeCrop",
    "RandomViewCrop",
    "RandomWear",
    "StackHHA",
    "Strokes",
    "TaughtDataset",
    "TeachFromLabels",
]
