"""Averaging two detectors of RGB-D images."""

import copy
from functools import cached_property
from typing import Any

from mmengine.runner import load_checkpoint
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample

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

    def test_step(self, data: dict) -> list[SegDataSample]:
        if len(data["inputs"][0]) == 3:
            return super().test_step(data)
        rgb, hha = (
            {
                "inputs": [image[channels] for image in data["inputs"]],
                "data_samples": [sample.new() for sample in data["data_samples"]],
            }
            for channels in (slice(3), slice(3, 6))
        )
        samples = super().test_step(rgb)
        for sample, other in zip(samples, self._twin.test_step(hha), strict=True):
            mean = (sample.pred_broad_map.data + other.pred_broad_map.data) / 2
            self.set_prediction(sample, mean)
        return samples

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
