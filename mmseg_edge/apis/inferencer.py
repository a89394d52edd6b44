"""From images to edge maps.

Shapes: B images, each H rows by W columns.
"""

import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import mmcv
import numpy as np
import torch
from mmengine.device import get_device
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import interpolate

from ..io.photos import as_photo, list_photos, read_photo
from ..models import EdgeDetector
from ..paths import BUNDLED
from .loading import load_model
from .tiling import in_tiles

MAX_SCALE = 4
# Suppression must not look further than the tiles overlap.
_WIDEST_RIDGE = 12


class EdgeInferencer:
    """Detect edges with the bundled model, or any other of ours.

    Args:
        model: "bundled", a checkpoint, an exported .safetensors file, or a built `EdgeDetector`.
        device: Where to run; on a GPU by default, if there is one.
        scales: Average the maps of the image enlarged by these factors, on top of the model's own.

    >>> image = np.zeros((100, 150, 3), np.uint8)
    >>> image[:, 75:] = 200
    >>> inferencer = EdgeInferencer()
    >>> edges = inferencer(image) >= inferencer.threshold
    >>> edges.shape, bool(edges[50, 73:77].any()), bool(edges[:, :70].any())
    ((100, 150), True, False)
    """

    def __init__(
        self,
        model: str | Path | EdgeDetector = BUNDLED,
        device: str | torch.device | None = None,
        scales: float | Sequence[float] = 1.0,
    ) -> None:
        self.device = _usable(device or get_device())
        own_scale = 1.0
        if not isinstance(model, EdgeDetector):
            model, (_, _, own_scale) = load_model(model)
        self.scales = [own_scale * each for each in np.ravel(scales).tolist()]
        if not (self.scales and all(0 < each <= MAX_SCALE for each in self.scales)):
            raise ValueError(f"scales must be above 0 and at most {MAX_SCALE}, not {self.scales}")
        # Otherwise each convolution would reorder its weights at every call.
        self.detector = model.eval().to(self.device, memory_format=torch.channels_last)

    @property
    def threshold(self) -> float:
        """The strength from which a pixel of the thin map is an edge, as fitted in training."""
        return self.detector.calibration.threshold.item()

    def __call__(self, images: Any, soft: bool = False) -> Any:
        """Each image's (H, W) float32 strengths in [0, 1]: thin, or with `soft` before suppression.

        Args:
            images: A path, a Pillow image, or an RGB, RGBA or grey array. A list of those gives a
                list, a (B, H, W, C) array a (B, H, W) one, and a folder a dict by file name.
            soft: Skip non-maximum suppression.
        """
        if isinstance(images, str | os.PathLike):
            if (path := Path(images).expanduser()).is_dir():
                return {each.name: self(each, soft) for each in list_photos(path)}
            return self._edge_map(read_photo(path), soft)
        if isinstance(images, list | tuple | Iterator):
            return [self(each, soft) for each in images]
        if getattr(images, "ndim", None) == 4:
            return np.stack([self(each, soft) for each in images])
        return self._edge_map(as_photo(images), soft)

    @torch.inference_mode()
    def _edge_map(self, photo: NDArray[np.uint8], soft: bool) -> NDArray[np.float32]:
        strength = self._strength(photo, self.scales[0])
        for scale in self.scales[1:]:
            strength += self._strength(photo, scale)
        strength /= len(self.scales)
        if strength.sum().isnan():
            raise ValueError("the model's scores contain NaN: its weights are broken")
        enlarged = min(max(round(1 / max(self.scales)), 1), _WIDEST_RIDGE)
        if self.detector.decode_head.sharpener is not None:
            strength = self._sharpened(strength, enlarged)
        if not soft:
            strength = in_tiles(partial(self.detector.suppress, enlarged=enlarged), strength)
        return strength.clamp_(0, 1)[0, 0].cpu().numpy()

    def _sharpened(self, strength: Tensor, enlarged: int) -> Tensor:
        if enlarged == 1:
            return in_tiles(self.detector.sharpen, strength)
        # A sharpener knows only ridges of the width that the network draws.
        size = strength.shape[2:]
        seen = [max(round(side * max(self.scales)), 1) for side in size]
        sharp = in_tiles(self.detector.sharpen, interpolate(strength, seen, mode="bilinear"))
        return interpolate(sharp, size, mode="bilinear")

    def _strength(self, photo: NDArray[np.uint8], scale: float) -> Tensor:
        size = photo.shape[:2]
        if scale != 1:
            width_and_height = tuple(max(int(side * scale + 0.5), 1) for side in size[::-1])
            # As the test pipelines resize, until that would skip pixels.
            method = "bilinear" if scale >= 0.5 else "area"
            photo = mmcv.imresize(photo, width_and_height, interpolation=method)
        rgb = torch.tensor(np.ascontiguousarray(photo), device=self.device).permute(2, 0, 1)[None]
        scores = in_tiles(self.detector.score_rgb, rgb)
        if scale != 1:
            scores = interpolate(scores, size, mode="bilinear")
        return in_tiles(self.detector.calibration, scores)


def _usable(device: str | torch.device) -> torch.device:
    try:
        return torch.empty(0, device=device).device
    except (AssertionError, RuntimeError) as error:
        raise ValueError(
            f"the device {device} cannot be used ({str(error).splitlines()[0]:.200})"
        ) from error
