"""Registered datasets and transforms.

A dataset gives each sample an `img_path`, its `labels` (an `mmseg_edge.io.Labels`), a unique `name`
and the tolerance `max_dist`. The transforms add:

- `strokes`: each annotator's edge pixels and their certainties, as `Strokes`.
- `outside`: (H, W) bool, the part of a crop that lies beyond the image.
"""

from ..extras import import_training_extra

import_training_extra()

from .base import EdgeDataset
from .certainty import CertaintyMap
from .folders import EdgeFolderDataset
from .geometry import RandomEdgeCrop
from .loading import LoadEdgeAnnotations, LoadPhoto, StackHHA
from .packing import PackEdgeInputs
from .public import BSDS500Dataset, HEDBSDSDataset, MulticueDataset, NYUDDataset, PascalEdgeDataset
from .strokes import Strokes

__all__ = [
    "BSDS500Dataset",
    "CertaintyMap",
    "EdgeDataset",
    "EdgeFolderDataset",
    "HEDBSDSDataset",
    "LoadEdgeAnnotations",
    "LoadPhoto",
    "MulticueDataset",
    "NYUDDataset",
    "PackEdgeInputs",
    "PascalEdgeDataset",
    "RandomEdgeCrop",
    "StackHHA",
    "Strokes",
]
