"""Generated scenes with simulated annotators, for trying the toolbox without a dataset.

Overlapping blobs carry shading, stripes and noise, none of which are boundaries. Each annotator
wobbles a little and overlooks some of the faint blobs, so their maps disagree as real ones do.
"""

from collections.abc import Mapping
from itertools import count, islice
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from ..benchmark import thin
from ..io import split_folders, to_8bit, write_annotations

_ANNOTATORS = 4


def write_scenes(
    root: Path, split_sizes: Mapping[str, int], shape: tuple[int, int] = (192, 256)
) -> None:
    """Write a dataset in BSDS500's layout. The same arguments give the same files."""
    rng, numbers = np.random.default_rng(0), count()
    for split, size in split_sizes.items():
        images, labels = split_folders(root, split)
        images.mkdir(parents=True, exist_ok=True)
        labels.mkdir(parents=True, exist_ok=True)
        for index in islice(numbers, size):
            image, annotations = _scene(rng, shape)
            Image.fromarray(image).save(images / f"{index:04}.png", compress_level=1)
            write_annotations(labels / f"{index:04}.mat", annotations)


def _scene(rng: Generator, shape: tuple[int, int]) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    grid = np.indices(shape)
    image = _surface(rng, grid.reshape(2, -1)).reshape(*shape, 3)
    blobs = []
    for _ in range(rng.integers(4, 8)):
        mask = _blob(rng, grid)
        surface = _surface(rng, grid[:, mask])
        blobs.append((mask, np.abs((surface - image[mask]).mean(axis=0)).max()))
        image[mask] = surface
    image = ndimage.gaussian_filter(image, (0.6, 0.6, 0)) + rng.normal(0, 0.03, image.shape)
    annotations = [_annotate(rng, blobs, grid) for _ in range(_ANNOTATORS)]
    return to_8bit(image.clip(0, 1)), np.stack(annotations)


def _blob(rng: Generator, grid: NDArray) -> NDArray[np.bool_]:
    shape = grid.shape[1:]
    y, x = grid - rng.integers(shape)[:, None, None]
    angle = np.arctan2(y, x)
    lobes = sum(rng.uniform(0, 0.4 / k) * np.cos(k * angle + rng.uniform(0, 7)) for k in (2, 3, 5))
    return np.hypot(y, x) < rng.uniform(0.12, 0.35) * min(shape) * (1 + lobes)


def _surface(rng: Generator, points: NDArray) -> NDArray:
    """The (N, 3) colours of a random material at (2, N) points."""
    shading = 0.08 * np.sin(rng.normal(0, 0.02, 2) @ points + rng.uniform(0, 7))
    stripes = rng.choice([0, 0.12]) * np.sign(np.sin(rng.uniform(-1, 1, 2) @ points))
    return rng.uniform(0.15, 0.85, 3) + (shading + stripes)[:, None]


def _annotate(
    rng: Generator, blobs: list[tuple[NDArray[np.bool_], float]], grid: NDArray
) -> NDArray[np.bool_]:
    regions = np.zeros(grid.shape[1:], np.uint8)
    noticed_above = rng.uniform(0, 0.3)
    for number, (mask, contrast) in enumerate(blobs, 1):
        regions[mask] = number if contrast > noticed_above else 0
    phases = np.tensordot(rng.normal(0, 0.05, (2, 2)), grid, 1) + rng.uniform(0, 7, (2, 1, 1))
    regions = ndimage.map_coordinates(regions, grid + np.sin(phases), order=0, mode="nearest")
    return thin(ndimage.maximum_filter(regions, 2) != ndimage.minimum_filter(regions, 2))
