"""Finding the same picture in two lists, even if one copy was saved again or resized."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import KDTree

from .photos import read_photo

_SIDE = 64
# In 8-bit levels: how far JPEG's noise and resampling move a pixel of the thumbnail.
_NOISE = 8


def find_duplicates(images: Sequence[str], others: Sequence[str]) -> list[tuple[str, str]]:
    """Each of the `images` that has a copy among the `others`, with that copy."""
    with ThreadPoolExecutor() as pool:
        ours, theirs = (np.stack(list(pool.map(_thumbnail, each))) for each in (images, others))
    candidates = KDTree(_block_means(theirs)).query_ball_point(_block_means(ours), _NOISE, np.inf)
    pairs = []
    for image, thumbnail, near in zip(images, ours, candidates, strict=True):
        copies = (index for index in near if _is_same(thumbnail, theirs[index]))
        if (index := next(copies, None)) is not None:
            pairs.append((image, others[index]))
    return pairs


def _thumbnail(path: str) -> NDArray[np.uint8]:
    grey = Image.fromarray(read_photo(Path(path))).convert("L")
    return np.asarray(grey.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))


def _block_means(thumbnails: NDArray[np.uint8]) -> NDArray[np.float64]:
    return thumbnails.reshape(-1, 4, _SIDE // 4, 4, _SIDE // 4).mean(axis=(2, 4)).reshape(-1, 16)


def _is_same(first: NDArray[np.uint8], second: NDArray[np.uint8]) -> bool:
    difference = first.astype(float) - second
    # Two dim or flat pictures differ little, but then by as much as they vary.
    return np.abs(difference).max() <= _NOISE and difference.std() <= 0.05 * first.std()
