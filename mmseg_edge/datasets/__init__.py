"""Registered datasets and transforms.

The transforms add these keys to a sample, for K annotators and H rows by W columns:

- `annotations`: (K, H, W) bool, each annotator's edges.
- `certainties`: (K, H, W) float32, the certainty of each of those edge pixels.
- `outside`: (H, W) bool, the part of a crop that lies beyond the image.
"""

from .certainty import CertaintyMap
from .folders import BSDS500Dataset, EdgeFolderDataset
from .geometry import RandomEdgeCrop
from .loading import LoadEdgeAnnotations
from .packing import PackEdgeInputs

__all__ = [
    "BSDS500Dataset",
    "CertaintyMap",
    "EdgeFolderDataset",
    "LoadEdgeAnnotations",
    "PackEdgeInputs",
    "RandomEdgeCrop",
]
