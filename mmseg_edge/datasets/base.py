"""What every edge dataset shares."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np
from mmengine.dataset import BaseDataset
from numpy.typing import NDArray

from ..benchmark import Protocol
from ..benchmark.label_widths import as_lines
from ..io import Labels, Sample
from ..prediction.detail import DEFAULT_DETAIL, LEVELS


class DrawnLabels(Labels):
    """Labels of any pen width, which training, calibration and scores all see as centre lines."""

    thins_strokes = True

    def annotations(self, shape: tuple[int, ...] | None = None) -> NDArray[np.bool_]:
        return as_lines(super().annotations(shape), "thin", self.paths)


class EdgeDataset(BaseDataset):
    """Images with their labels. A subclass lists them in `samples`.

    Args:
        data_root: The dataset's folder.
        split: One split, or several to join.
        max_dist: The tolerance for scores and certainties, as a share of the image's diagonal.
        details: The levels of detail that its labels teach a head `with_detail`. Level 0 learns
            from each image's sparsest annotator, 0.5 from all of them, and 1 from the fullest.
        **kwargs: Those of mmengine's `BaseDataset`, such as `pipeline` and `indices`.
    """

    METAINFO: ClassVar = {
        "classes": ("background", "edge"),
        "palette": [[0, 0, 0], [255, 255, 255]],
    }
    protocol = "bsds"

    def __init__(
        self,
        data_root: str,
        split: str | Sequence[str],
        max_dist: float | None = None,
        details: Sequence[float] = (DEFAULT_DETAIL,),
        metainfo: dict | None = None,
        **kwargs: Any,
    ) -> None:
        if not set(details) <= set(LEVELS):
            raise ValueError(f"a dataset's details must be among {LEVELS}, not {details}")
        self.details = tuple(details)
        self.splits = [split] if isinstance(split, str) else list(split)
        tolerance = {} if max_dist is None else {"max_dist": max_dist}
        protocol = Protocol.named(self.protocol, **tolerance)
        self.max_dist = protocol.max_dist
        metainfo = {**(metainfo or {}), "max_dist": self.max_dist}
        if protocol.nms_radius != Protocol.nms_radius:
            metainfo.setdefault("nms_radius", protocol.nms_radius)
        super().__init__(data_root=str(data_root), metainfo=metainfo, **kwargs)

    def samples(self, split: str) -> Iterable[Sample]:
        """The images of one split, with their label files."""
        raise NotImplementedError

    def describe(self, sample: Sample) -> dict:
        """What the pipeline starts from."""
        return {"img_path": str(sample.image), "labels": DrawnLabels(sample.labels)}

    def load_data_list(self) -> list[dict]:
        samples = list(dict.fromkeys(each for split in self.splits for each in self.samples(split)))
        names = [sample.image.stem for sample in samples]
        # Saved maps and results go by these names, so they must differ.
        if len({name.casefold() for name in names}) < len(names):
            names = [f"{index}_{name}" for index, name in enumerate(names)]
        shared = {"max_dist": self.max_dist, "details": self.details}
        return [
            {**self.describe(sample), "name": name, **shared}
            for sample, name in zip(samples, names, strict=True)
        ]
