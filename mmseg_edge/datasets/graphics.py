"""Drawn pictures as training data."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mmseg.registry import DATASETS
from PIL import Image
from platformdirs import user_cache_path

from ..io import Labels, Sample, write_annotations
from ..io.writing import write_whole
from ..prediction.detail import LEVELS
from ..prepare.graphics import draw_graphic
from .base import EdgeDataset

# Raise this whenever `draw_graphic` starts to give other pictures.
_DEFINITION = 1


@DATASETS.register_module()
class GraphicsDataset(EdgeDataset):
    """Flat shapes, lines and lettering with exact labels, drawn once into the user's cache folder.

    Args:
        count: How many pictures.
        side: Their height and width.
        **kwargs: Those of `EdgeDataset`.
    """

    def __init__(self, count: int = 300, side: int = 160, **kwargs: Any) -> None:
        self.count, self.side = count, side
        folder = user_cache_path("mmseg-edge") / f"graphics-{_DEFINITION}" / str(side)
        super().__init__(**{"data_root": str(folder), "split": "", "details": LEVELS, **kwargs})

    def samples(self, split: str) -> Iterator[Sample]:
        for seed in range(self.count):
            image, labels = (Path(self.data_root, f"{seed}{each}") for each in (".png", ".mat"))
            if not (image.exists() and labels.exists()):
                picture, annotations = draw_graphic(seed, self.side)
                Image.fromarray(picture).save(png := io.BytesIO(), "PNG")
                write_annotations(mat := io.BytesIO(), annotations)
                write_whole(labels, mat.getvalue())
                write_whole(image, png.getvalue())
            yield Sample(image, (labels,))

    def describe(self, sample: Sample) -> dict:
        # They are easy, and would drag a threshold that is meant for photos.
        own = {"source": f"graphics/{sample.image.stem}", "calibrates": False}
        return {**super().describe(sample), "labels": Labels(sample.labels), **own}
