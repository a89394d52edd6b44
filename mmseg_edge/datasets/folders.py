"""Users' own datasets."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mmseg.registry import DATASETS

from ..io import Encoding, Labels, Sample, list_samples, read_pairs
from .base import DrawnLabels, EdgeDataset


@DATASETS.register_module()
class EdgeFolderDataset(EdgeDataset):
    """A folder of images and a folder of labels, or a list of pairs.

    Paths are relative to `data_root`, and `{split}` in them stands for each split's name.

    Args:
        images: The images' folder: `images/{split}`, or with a list the list's own.
        labels: The labels' folder: `groundTruth/{split}`, or with a list the list's own.
        pair_list: A file whose rows have an image and its labels, as plain text or JSON.
        label_polarity: "dark" for black lines on white.
        soft_labels: Each image has one grey map of strengths, such as its annotators' mean.
        label_threshold: Cut grey labels at this strength, and take them as binary ones.
        thick_labels: "thin" reduces strokes that are wider than a pixel to their centre lines.
            "keep" leaves them, as a public benchmark's scores require.
        **kwargs: Those of `EdgeDataset`.
    """

    def __init__(
        self,
        data_root: str = ".",
        split: str | Sequence[str] = "",
        images: str | None = None,
        labels: str | None = None,
        pair_list: str | None = None,
        label_polarity: str | None = None,
        soft_labels: bool = False,
        label_threshold: float | None = None,
        thick_labels: str = "thin",
        **kwargs: Any,
    ) -> None:
        Encoding(thick_labels=thick_labels)
        self.label_type = Labels if thick_labels == "keep" else DrawnLabels
        self.images, self.labels, self.pair_list = images, labels, pair_list
        self.label_format = label_polarity, soft_labels, label_threshold
        super().__init__(str(Path(data_root).expanduser()), split, **kwargs)

    def samples(self, split: str) -> list[Sample]:
        def path(template: object) -> Path:
            return Path(self.data_root, Path(str(template).replace("{split}", split)).expanduser())

        if not self.pair_list:
            images, labels = self.images or "images/{split}", self.labels or "groundTruth/{split}"
            return list_samples(path(images), path(labels))
        beside = Path(self.pair_list).parent
        folders = path(self.images or beside), path(self.labels or beside)
        return read_pairs(path(self.pair_list), *folders)

    def describe(self, sample: Sample) -> dict:
        labels = self.label_type(sample.labels, *self.label_format)
        return {**super().describe(sample), "labels": labels}
