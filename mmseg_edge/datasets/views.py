"""Crops of a few fixed views of each image, whose features a frozen encoder can keep."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from mmseg.registry import TRANSFORMS

from ..prediction.resizing import resize_photo
from ..prediction.sizes import scaled
from ..prediction.tiling import TILE
from .geometry import RandomEdgeCrop


@TRANSFORMS.register_module()
class RandomViewCrop(RandomEdgeCrop):
    """Scale and flip the whole image, and crop that on a grid. It adds the `surroundings`.

    `FrozenEncoders` encodes the whole view and cuts the crop's features from that, so they know of
    the whole image. Later changes to the crop's pixels, such as to their colours, do not reach it.

    Args:
        crop_size: The rows and columns of the result.
        scales: The factors to choose from. Each, and its mirror image, is encoded once.
        flip_probability: The chance of a left-right flip.
        step: The grid's spacing: the encoders' coarsest stride.
    """

    def __init__(
        self,
        crop_size: tuple[int, int],
        scales: Sequence[float] = (1.0,),
        flip_probability: float = 0.5,
        step: int = 16,
    ) -> None:
        super().__init__(crop_size, scales, 1, flip_probability)
        self.step = step

    def transform(self, results: dict) -> dict:
        view = results["img"]
        shape = scaled(view.shape[:2], np.random.choice(self.scales))
        if math.prod(shape) > TILE**2:
            raise ValueError(
                f"{results['img_path']} would be encoded at {shape[1]} x {shape[0]} pixels, but "
                f"the limit is {TILE**2:,} in all: shrink your images and their labels"
            )
        factors = np.divide(shape, view.shape[:2])[::-1]
        matrix = np.column_stack([np.diag(factors), (factors - 1) / 2])
        if shape != view.shape[:2]:
            view = resize_photo(view, shape)
        if np.random.rand() < self.flip_probability:
            view, matrix[0] = view[:, ::-1], [0, 0, shape[1] - 1] - matrix[0]
        corner = list(map(self._random_start, shape, self.crop_size))
        matrix[:, 2] -= corner[::-1]

        results = self.warp(results, matrix)
        beyond = np.maximum(np.add(corner, self.crop_size) - shape, 0)
        crop = view[corner[0] :, corner[1] :][: self.crop_size[0], : self.crop_size[1]]
        results["img"] = np.pad(crop, [(0, beyond[0]), (0, beyond[1]), (0, 0)], "symmetric")
        results["surroundings"] = torch.from_numpy(view.copy()).permute(2, 0, 1), tuple(corner)
        return results

    def _random_start(self, side: int, crop: int) -> int:
        """Clipping a wider draw shows the borders about as often as the middle."""
        last, margin = max(-((crop - side) // self.step), 0), crop // self.step // 4
        return self.step * int(np.clip(np.random.randint(-margin, last + margin + 1), 0, last))
