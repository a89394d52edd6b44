"""Real photos and labels at any size."""

from itertools import chain
from pathlib import Path

import numpy as np

from mmseg_edge.io import read_annotations
from mmseg_edge.io.photos import list_photos, read_photo
from mmseg_edge.paths import default_data_root

IMAGES = default_data_root() / "bsds500/images/val"
LABELS = default_data_root() / "bsds500/groundTruth/val"
SIZES = [(97, 130), (321, 481), (720, 1280)]
COUNTS = 5, 100


def mosaic(height: int, width: int, first: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """An (H, W, 3) photo and its (6, H, W) labels, tiled from BSDS500 for real detail."""
    paths = np.resize(np.roll(list_photos(IMAGES), -first), 1000)
    tiles = filter(lambda tile: tile.shape[0] < tile.shape[1], map(_with_labels, paths))
    tile_height, tile_width, _ = (first_tile := next(tiles)).shape
    tiles, columns = chain([first_tile], tiles), range(0, width, tile_width)
    rows = [np.hstack([next(tiles) for _ in columns]) for _ in range(0, height, tile_height)]
    photo, labels = np.split(np.vstack(rows)[:height, :width], [3], axis=2)
    return photo.copy(), labels.transpose(2, 0, 1).astype(bool, order="C")


def _with_labels(path: Path) -> np.ndarray:
    labels = read_annotations(LABELS / f"{path.stem}.mat")
    return np.dstack([read_photo(path), *np.resize(labels, (6, *labels.shape[1:]))])


def named(size: tuple[int, int]) -> str:
    return f"{size[1]} × {size[0]}"
