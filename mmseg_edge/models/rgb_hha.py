"""Averaging two detectors of RGB-D images."""

import copy
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from mmengine.runner import load_checkpoint
from mmseg.registry import MODELS

from ..prediction import Prediction
from .detector import EdgeDetector


@MODELS.register_module()
class RGBHHADetector(EdgeDetector):
    """An RGB detector whose test maps are averaged with those of its twin, trained on HHA images.

    It trains, and its checkpoints load, as the RGB detector alone. The twin joins in on the
    six-channel images of `StackHHA`, and the NMS layer comes after the average.

    Args:
        hha_checkpoint: The twin's checkpoint.
        **kwargs: Those of `EdgeDetector`.
    """

    def __init__(self, hha_checkpoint: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.hha_checkpoint = hha_checkpoint

    def predictions(self, data: dict, scales: Sequence[float] | None = None) -> list[Prediction]:
        rgb, hha = (
            {**data, "inputs": [image[channels] for image in data["inputs"]]}
            for channels in (slice(3), slice(3, 6))
        )
        predictions = super().predictions(rgb, scales)
        if len(data["inputs"][0]) > 3:
            for own, other in zip(predictions, self._twin.predictions(hha, scales), strict=True):
                own.views += other.views
        return predictions

    # Unlike an attribute, this keeps the twin out of the detector's own weights.
    @cached_property
    def _twin(self) -> EdgeDetector:
        if not self.hha_checkpoint:
            raise ValueError("name the HHA model too: --cfg-options model.hha_checkpoint=FILE")
        twin = copy.deepcopy(self)
        meta = load_checkpoint(twin, self.hha_checkpoint, map_location="cpu").get("meta", {})
        if not meta.get("dataset_meta", {}).get("is_hha", True):
            raise ValueError(f"hha_checkpoint {self.hha_checkpoint} was trained on RGB images")
        return twin
