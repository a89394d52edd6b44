"""Large and hard inputs for the scorer, made from real maps and labels."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from mmseg_edge.io import MapFolder


class Case(NamedTuple):
    name: str
    edge_map: NDArray[np.float32]
    annotations: NDArray[np.bool_]
    nms: bool = True
    thinning: bool = True


def hard_cases(folder: MapFolder) -> Iterator[Case]:
    for height, width in (321, 481), (720, 1280), (1015, 1521):
        edge_map, labels = _mosaic(folder, height, width)
        noise = np.random.default_rng(0).random(edge_map.shape, np.float32)
        ones, thick = np.ones_like(noise), gaussian_filter(edge_map, 2)
        size = f"{width}×{height}"
        yield Case(f"{size} real", edge_map, labels)
        yield Case(f"{size} noise", noise, labels)
        yield Case(f"{size} ones", ones, labels)
        yield Case(f"{size} thick, crisp", thick, labels, nms=False, thinning=False)
        yield Case(f"{size} noise, no NMS", noise, labels, nms=False)
        yield Case(f"{size} noise, crisp", noise, labels, nms=False, thinning=False)
        yield Case(f"{size} ones, crisp", ones, labels, nms=False, thinning=False)


def _mosaic(folder: MapFolder, height: int, width: int) -> tuple[NDArray, NDArray]:
    """Tile BSDS500's images that have six annotators, which keeps the edges as dense as theirs."""
    images = (folder.read(name) for name in folder.files)
    tiles = (
        np.concatenate([image.edge_map[None], image.annotations])
        for image in images
        if image.annotations.shape == (6, 321, 481)
    )
    rows = [[next(tiles) for _ in range(0, width, 481)] for _ in range(0, height, 321)]
    mosaic = np.block(rows)[:, :height, :width]
    return mosaic[0].copy(), mosaic[1:].astype(bool)
