"""Training on photos as bad as users' can be."""

import numpy as np
from mmcv.transforms import BaseTransform
from mmseg.registry import TRANSFORMS

from ..prepare.wear import worn


@TRANSFORMS.register_module()
class RandomWear(BaseTransform):
    """Make some images grey, and some unevenly lit, blurred, dark, noisy or compressed.

    Args:
        probability: The chance of the other faults.
        grey_probability: The chance of grey.
    """

    def __init__(self, probability: float = 0.25, grey_probability: float = 0.08) -> None:
        self.probability, self.grey_probability = probability, grey_probability

    def transform(self, results: dict) -> dict:
        image = results["img"]
        if np.random.rand() < self.probability:
            image = worn(np.random.default_rng(np.random.randint(2**31)), image.astype(np.float32))
        if np.random.rand() < self.grey_probability:
            image = image.mean(axis=2, keepdims=True).astype(np.uint8).repeat(3, axis=2)
        results["img"] = image
        return results
