"""What happens to real pictures: uneven light, blur, darkness, noise and compression."""

import io

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage


def worn(rng: Generator, picture: NDArray) -> NDArray[np.uint8]:
    """An (H, W, 3) picture from 0 to 255, with a random choice of faults."""

    def happens(chance: float = 0.2) -> bool:
        return rng.random() < chance

    if happens():
        slope = np.tensordot(rng.normal(0, 0.15, 2), np.indices(picture.shape[:2]), 1)
        picture = picture * (0.9 + (slope - slope.mean()) / len(picture))[..., None]
    if happens(0.3):
        picture = ndimage.gaussian_filter(picture, rng.uniform(0.5, 1.6), axes=(0, 1))
    contrast = rng.uniform(0.25, 0.6) if happens() else 1
    picture = contrast * picture + (1 - contrast) * 255 * rng.choice([0, 0, rng.random()])
    if happens(0.35):
        grain = rng.normal(0, rng.uniform(1, 14), (*picture.shape[:2], rng.choice([1, 3])))
        picture = picture + contrast * grain
    pixels = picture.round().clip(0, 255).astype(np.uint8)
    if happens():
        Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=int(rng.uniform(25, 90)))
        return np.array(Image.open(file))
    return pixels
