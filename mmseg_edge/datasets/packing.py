"""Handing a sample to the model."""

from collections.abc import Sequence

import torch
from mmengine.structures import PixelData
from mmseg.datasets import PackSegInputs
from mmseg.registry import TRANSFORMS

from .loading import check_labels_follow_image

# What mmseg pads labels with, and its heads' default `ignore_index`.
IGNORED = 255
_META_KEYS = ("img_path", "name", "labels", "ori_shape", "img_shape", "flip", "flip_direction")
_FOR_TRAINING = ("details", "extremes", "surroundings")


@TRANSFORMS.register_module()
class PackEdgeInputs(PackSegInputs):
    """Pack a sample.

    Its `strokes` become `gt_edge_map`, (1, H, W) certainties with 255 where ignored, and, unless
    they are merged, `gt_annotations`, (K, H, W) bool. Its `taught` maps become `gt_taught`,
    (3, H, W) strengths.
    """

    def __init__(self, meta_keys: Sequence[str] = _META_KEYS) -> None:
        super().__init__([*meta_keys, *_FOR_TRAINING])

    def transform(self, results: dict) -> dict:
        packed = super().transform(results)
        strokes = results.get("strokes")
        if strokes is not None and strokes.certainties is not None:
            check_labels_follow_image(results)
            target = strokes.highest()
            if "outside" in results:
                target[results["outside"]] = IGNORED
            sample = packed["data_samples"]
            sample.gt_edge_map = PixelData(data=torch.from_numpy(target)[None])
            if not strokes.is_merged:
                sample.gt_annotations = PixelData(data=torch.from_numpy(strokes.masks()))
        if "taught" in results:
            taught = torch.from_numpy(results["taught"]).permute(2, 0, 1) / 255
            packed["data_samples"].gt_taught = PixelData(data=taught)
        return packed
