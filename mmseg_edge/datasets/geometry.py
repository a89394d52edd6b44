"""Geometric augmentation that keeps edge labels thin and connected."""

from collections.abc import Sequence

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmseg.registry import TRANSFORMS
from numpy.typing import NDArray

from .loading import check_labels_follow_image
from .warping import warp_strokes


@TRANSFORMS.register_module()
class RandomEdgeCrop(BaseTransform):
    """Flip, rotate, scale and crop a sample in one step.

    Where the crop reaches beyond the image it shows the image mirrored, and is marked `outside`.

    Args:
        crop_size: The rows and columns of the result.
        scales: The factors to choose from.
        rotations: How many evenly spaced angles to choose from; 1 never rotates.
        flip_probability: The chance of a left-right flip.
    """

    def __init__(
        self,
        crop_size: tuple[int, int],
        scales: Sequence[float] = (0.5, 1.0, 1.5),
        rotations: int = 16,
        flip_probability: float = 0.5,
    ) -> None:
        if min(crop_size) < 1 or min(scales) <= 0 or rotations < 1:
            raise ValueError("crop_size, scales and rotations must all be positive")
        self.crop_size = (crop_size[0], crop_size[1])
        self.scales = scales
        self.rotations = rotations
        self.flip_probability = flip_probability

    def transform(self, results: dict) -> dict:
        return self.warp(results, self._random_matrix(results["img"].shape[:2]))

    def warp(self, results: dict, matrix: NDArray[np.float64]) -> dict:
        """Move all of a sample by a (2, 3) map from the image's (x, y, 1) to the crop's (x, y)."""
        check_labels_follow_image(results)
        image, size = results["img"], self.crop_size[::-1]
        for key in results.keys() & {"img", "taught"}:
            results[key] = cv2.warpAffine(results[key], matrix, size, borderMode=cv2.BORDER_REFLECT)
        results["img_shape"] = self.crop_size

        results["strokes"] = warp_strokes(results["strokes"], matrix, self.crop_size)

        inside = ~results["outside"] if "outside" in results else np.ones(image.shape[:2], bool)
        inside = cv2.warpAffine(inside.view(np.uint8), matrix, size, flags=cv2.INTER_NEAREST)
        # A line along the image's border can round to a pixel that is only partly inside.
        inside.ravel()[results["strokes"].pixels % inside.size] = 1
        results["outside"] = inside == 0
        return results

    def _random_matrix(self, image_shape: tuple[int, int]) -> NDArray[np.float64]:
        angle = 360 * np.random.randint(self.rotations) / self.rotations
        linear = cv2.getRotationMatrix2D((0, 0), angle, np.random.choice(self.scales))[:, :2]
        if np.random.rand() < self.flip_probability:
            linear = linear * [-1, 1]

        image, crop = np.array(image_shape[::-1]), np.array(self.crop_size[::-1])
        # How far the crop's centre can leave the image's before a corner leaves the image.
        slack = np.maximum(image - np.abs(np.linalg.inv(linear)) @ crop, 0) / 2
        # Clipping a draw over the whole image shows its borders far more often than one within
        # the slack would.
        centre = (image - 1) / 2 + np.random.uniform(-image / 2, image / 2).clip(-slack, slack)
        # A whole-pixel shift lets flips and quarter turns copy pixels with no blur.
        shift = np.rint((crop - 1) / 2 - linear @ centre)
        return np.column_stack([linear, shift])
