"""A detector as the predictor's network."""

from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np
import torch

from ..prediction import Traits
from ..prediction.network import IDENTITY, Photo
from ..ridges import Map

if TYPE_CHECKING:
    from .detector import EdgeDetector

# Larger batches outgrow a CPU's caches, and are slower there.
_CPU_BATCH_PIXELS, _GPU_BATCH_PIXELS = 200_000, 2_000_000


class TorchNetwork:
    """A `Network` that runs a detector on the device where it is."""

    def __init__(self, detector: "EdgeDetector") -> None:
        self.detector, self.traits = detector, _traits(detector)
        self._device = detector.calibration.scores.device
        self.batch_pixels = _CPU_BATCH_PIXELS if self._device.type == "cpu" else _GPU_BATCH_PIXELS
        # One call uses all of the device.
        self._turn = Lock()

    def score(self, photos: Photo) -> Map:
        return self._run(lambda rgb: self.detector.score_rgb(rgb.permute(0, 3, 1, 2)), photos)

    def sharpen(self, strengths: Map) -> Map:
        return self._run(lambda maps: self.detector.decode_head.sharpener(maps[:, None]), strengths)

    def _run(self, step: Any, values: np.ndarray) -> Map:
        with self._turn, torch.no_grad():
            outcome = step(torch.tensor(np.ascontiguousarray(values)).to(self._device))
            return outcome.squeeze(1).float().cpu().numpy()


def _traits(detector: "EdgeDetector") -> Traits:
    fitted: dict[str, Any] = {
        name: each.tolist() for name, each in detector.calibration.named_buffers()
    }
    settings, head = detector.test_cfg, detector.decode_head
    sharpens = head.sharpener is not None
    thins_sharpened = not (sharpens and head.sharpener.soft_only)
    suppression: dict[str, Any] = {}
    if detector.applies_nms:
        suppression = {"nms_radius": head.nms.radius, "nms_smooths": head.nms.as_scorer}
    elif settings.calibrate and not (sharpens and thins_sharpened):
        suppression = {"nms_offset": max(fitted["offset"], settings.least_offset)}
    outer_levels, outer_thresholds = detector.calibration.outer_levels()
    return Traits(
        scale=settings.scale,
        size=settings.size,
        learned_size=[round(side) for side in fitted["learned_size"]],
        curve=(fitted["scores"], fitted["strengths"]) if settings.calibrate else IDENTITY,
        threshold=fitted["threshold"],
        outer_levels=outer_levels,
        outer_thresholds=outer_thresholds,
        sharpens=sharpens,
        thins_sharpened=thins_sharpened,
        **suppression,
    )
