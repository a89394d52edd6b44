"""One image's label files, and how to read them.

Shapes: K annotators, H rows by W columns.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from .annotations import check_sizes_agree, read_annotations, read_label_plane
from .edge_maps import read_stored_map
from .encoding import Encoding
from .files import naming


@dataclass(frozen=True)
class Labels:
    """The files, and what their values cannot tell.

    Attributes:
        paths: A BSDS-style .mat file, or a binary map for each annotator, or one soft map.
        polarity: Whether edges are "bright" or "dark". None refuses labels that look dark.
        is_soft: The file is a merged map of strengths, such as the annotators' mean.
        threshold: Cut each grey file at this strength, and take the result as an annotator's map.
    """

    paths: tuple[Path, ...]
    polarity: str | None = None
    is_soft: bool = False
    threshold: float | None = None
    thins_strokes: ClassVar[bool] = False

    def __post_init__(self) -> None:
        Encoding(label_polarity=self.polarity)
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise ValueError(f"label_threshold must lie in (0, 1], not {self.threshold}")
        if self.is_merged and len(self.paths) > 1:
            raise ValueError(f"soft labels are one file an image, but {self.paths[1]} is a second")

    @property
    def is_merged(self) -> bool:
        """Whether there is only a soft map, and no annotator's own."""
        return self.is_soft and self.threshold is None

    def annotations(self, shape: tuple[int, ...] | None = None) -> NDArray[np.bool_]:
        """Read (K, H, W) masks, which must have the `shape` of their image."""
        if self.is_merged:
            raise ValueError(
                f"{self.paths[0]} is read as a soft label, but scoring needs each annotator's own "
                "map. Give those without soft_labels, or cut the soft ones with label_threshold"
            )
        of_files: list[NDArray[np.bool_]] = []
        for path in self.paths:
            masks = None if self.threshold else read_annotations(path, self.polarity)
            with naming(path):
                if masks is None:
                    masks = self._strengths(path) >= np.float32(self.threshold)
                else:
                    masks = Encoding(label_polarity=self.polarity).annotations(masks)
                shape = shape or masks.shape[1:]
                check_sizes_agree("image", shape, masks)
            of_files.append(masks)
        return np.concatenate(of_files)

    def maps(self, shape: tuple[int, ...] | None = None) -> NDArray:
        """Read `annotations`, or a merged label as (1, H, W) strengths in [0, 1]."""
        if not self.is_merged:
            return self.annotations(shape)
        with naming(self.paths[0]):
            strengths = self._strengths(self.paths[0])
            check_sizes_agree("image", shape or strengths.shape[1:], strengths)
        return strengths

    def _strengths(self, path: Path) -> NDArray[np.float32]:
        is_mat = path.suffix.lower() == ".mat"
        values = read_stored_map(path)[0] if is_mat else read_label_plane(path, self.polarity)
        # A label of 0 and 1 means the same at any bit depth.
        scale = 1 if values.max() <= 1 else None
        strengths, _ = Encoding(self.polarity or "bright", map_scale=scale).edge_map(values)
        # This refuses labels that would be mostly edge.
        is_white = (strengths[None] > 0.5) ^ (self.polarity == "dark")
        Encoding(label_polarity=self.polarity).annotations(is_white)
        return strengths[None]
