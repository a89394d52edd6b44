"""Real photos and labels at any size."""

import numpy as np

from mmseg_edge.io import read_annotations
from mmseg_edge.io.photos import read_photo
from mmseg_edge.paths import default_data_root

IMAGES = default_data_root() / "bsds500/images/val"
LABELS = default_data_root() / "bsds500/groundTruth/val"
SIZES = [(97, 130), (321, 481), (720, 1280)]


def mosaic(height: int, width: int, first: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """An (H, W, 3) photo and its (6, H, W) labels, tiled from BSDS500 for real detail."""
    tiles = (
        np.dstack([photo, *np.resize(read_annotations(LABELS / f"{path.stem}.mat"), (6, 321, 481))])
        for path in np.resize(np.roll(sorted(IMAGES.glob("*.jpg")), -first), 1000)
        if (photo := read_photo(path)).shape[:2] == (321, 481)
    )
    rows = [np.hstack([next(tiles) for _ in range(0, width, 481)]) for _ in range(0, height, 321)]
    photo, labels = np.split(np.vstack(rows)[:height, :width], [3], axis=2)
    return photo.copy(), labels.transpose(2, 0, 1).astype(bool, order="C")


def named(size: tuple[int, int]) -> str:
    return f"{size[1]} × {size[0]}"
