"""Datasets of images with one map for each annotator."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

from mmengine.dataset import BaseDataset
from mmseg.registry import DATASETS

from ..io import list_samples
from ..paths import default_data_root


@DATASETS.register_module()
class EdgeFolderDataset(BaseDataset):
    """`images/SPLIT/NAME.jpg` and `groundTruth/SPLIT/NAME.mat` below `data_root`.

    Args:
        data_root: The dataset's folder.
        split: One split, or several to join.
        **kwargs: Those of mmengine's `BaseDataset`, such as `pipeline` and `indices`.
    """

    METAINFO: ClassVar = {
        "classes": ("background", "edge"),
        "palette": [[0, 0, 0], [255, 255, 255]],
    }

    def __init__(self, data_root: str, split: str | Sequence[str], **kwargs: Any) -> None:
        self.splits = [split] if isinstance(split, str) else list(split)
        super().__init__(data_root=str(data_root), **kwargs)

    def load_data_list(self) -> list[dict]:
        return [
            {"img_path": str(image), "annotation_path": str(labels)}
            for split in self.splits
            for image, labels in list_samples(Path(self.data_root), split)
        ]


@DATASETS.register_module()
class BSDS500Dataset(EdgeFolderDataset):
    """BSDS500, by default from where `mmseg-edge prepare bsds500` puts it."""

    def __init__(self, data_root: str | None = None, **kwargs: Any) -> None:
        super().__init__(data_root or str(default_data_root() / "bsds500"), **kwargs)

    def load_data_list(self) -> list[dict]:
        try:
            return super().load_data_list()
        except (FileNotFoundError, ValueError) as error:
            command = ["mmseg-edge", "prepare", "bsds500"]
            if (parent := Path(self.data_root).parent) != default_data_root():
                command += ["--data-root", str(parent)]
            raise FileNotFoundError(
                f"BSDS500 is missing or incomplete ({error}). "
                f"Run `{shlex.join(command)}`, which creates {parent / 'bsds500'}."
            ) from None
