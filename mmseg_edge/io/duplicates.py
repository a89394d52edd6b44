"""Finding the same picture in two lists, even if one copy was saved again or resized.

Shapes: N images and M others, each as a thumbnail of S × S cells.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial import KDTree

from .photos import read_photo

_SIDE = 64
# In 8-bit levels: how far JPEG's noise moves a cell of the thumbnail.
_NOISE = 8
_DIMENSIONS, _CANDIDATES, _SAMPLE = 16, 8, 500


def find_duplicates(images: Sequence[str], others: Sequence[str]) -> list[tuple[str, str]]:
    """Each of the `images` that has a copy among the `others`, with that copy."""
    (ours, our_sizes), (theirs, their_sizes) = _thumbnails(images), _thumbnails(others)
    pairs = []
    for index, near in enumerate(_nearest(ours, theirs)):
        is_resized = (their_sizes[near] != our_sizes[index]).any(axis=1)
        if (copies := near[_are_same(ours[index], theirs[near], is_resized)]).size:
            pairs.append((images[index], others[copies[0]]))
    return pairs


def _thumbnails(paths: Sequence[str]) -> tuple[NDArray[np.uint8], NDArray[np.intp]]:
    """(N, 2, S, S) mean grey levels and deviations around each cell, and the (N, 2) full sizes."""
    with ThreadPoolExecutor() as pool:
        thumbnails, sizes = zip(*pool.map(_thumbnail, paths), strict=True)
    return np.stack(thumbnails), np.array(sizes)


def _thumbnail(path: str) -> tuple[NDArray[np.uint8], tuple[int, ...]]:
    image = Image.fromarray(read_photo(Path(path))).convert("L")
    # A camera's photo is shrunk first, as its floats would take several times its memory.
    grey = np.asarray(image.reduce(max(min(image.size) // (8 * _SIDE), 1)), np.float32)
    mean, square = (
        np.asarray(Image.fromarray(each).resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))
        for each in (grey, grey**2)
    )
    deviation = np.sqrt(np.maximum(square - mean**2, 0))
    return np.rint([mean, deviation]).astype(np.uint8), image.size


def _nearest(ours: NDArray[np.uint8], theirs: NDArray[np.uint8]) -> NDArray[np.intp]:
    """For each of ours, the few of theirs that are most like it, the closest first.

    A fixed camera's frames are all alike, so the search runs along the axes on which they differ.
    """
    ours, theirs = (each[:, 0].reshape(len(each), -1) for each in (ours, theirs))
    sample = theirs[:: len(theirs) // _SAMPLE + 1].astype(np.float32)
    sample -= sample.mean(axis=0)
    _, weights = np.linalg.eigh(sample @ sample.T)
    axes, _ = np.linalg.qr(sample.T @ weights[:, -_DIMENSIONS:])
    ranks = range(1, min(_CANDIDATES, len(theirs)) + 1)
    # One at a time, or all thumbnails would become floats at once.
    ours, theirs = (np.array([each @ axes for each in side]) for side in (ours, theirs))
    # A copy is far closer than the rest, so a rough search finds it.
    return KDTree(theirs).query(ours, ranks, eps=2)[1]


def _are_same(
    thumbnail: NDArray[np.uint8], others: NDArray[np.uint8], is_resized: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Which of the (M, 2, S, S) `others` differ from a thumbnail only as a copy may."""
    cells = (1, 2)
    difference = others[:, 0].astype(np.float32) - thumbnail[0]
    texture = np.maximum(others[:, 1], thumbnail[1]).astype(np.float32)
    # A resize that skips pixels errs by up to the texture's own contrast. At one size, the sign of
    # it is an error wherever there is texture, unlike that of a thing that moved.
    roughness = (np.abs(difference) * texture).sum(cells) / (texture**2).sum(cells).clip(1)
    share = np.where(is_resized, 1, np.minimum(4 * roughness, 1))
    is_within = np.abs(difference) <= _NOISE + share[:, None, None] * texture
    # Two dim or flat pictures differ little, but then by as much as they vary.
    return is_within.all(cells) & (difference.std(cells) <= 0.3 * thumbnail[0].std())
