"""Keeping a video's lines still where its picture is.

Each part of the map is held until it has changed by more than noise explains. It is then replaced
at once: an average over frames would leave trails.

Shapes: H rows by W columns.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..ridges import Map, smooth
from .maps import Prediction
from .network import Photo
from .resizing import resize_map

# Changes are judged in cells this many of the map's pixels wide, which evens out the noise.
_CELL = 4
# A cell moves if its colour has changed, since it was last renewed, this many times as much as
# most cells' have. That bar stays within the range of levels.
_MOTION, _MOTION_LEVELS = 7, (12, 22)
# How far strengths may drift beside a cell that moves, and anywhere else.
_DRIFT_IN_MOTION, _DRIFT_AT_REST = 0.06, 0.25
# In cells: the network's lines are broad, and end some way from what causes them.
_REACH = 2


class Steadier:
    """Takes the predictions of one video's frames, in order."""

    def __init__(self) -> None:
        self._held: tuple[Map, NDArray[np.int16], Photo] | None = None

    def steadied(self, prediction: Prediction, photo: Photo) -> Prediction:
        strength = prediction.broad()
        cells = tuple(-(-side // _CELL) for side in strength.shape)
        colours = _resized(photo, cells, Image.Resampling.BOX).astype(np.int16)
        if self._held:
            held_strength, held_colours, held_photo = self._held
            drift = _highest_in_cells(abs(strength - held_strength))
            change = abs(colours - held_colours).max(axis=2)
            moves = _around(change > np.clip(_MOTION * np.median(change), *_MOTION_LEVELS))
            is_stale = _around(drift > np.where(moves, _DRIFT_IN_MOTION, _DRIFT_AT_REST))
            # A seam between old and new strengths would be a ridge of its own.
            share = resize_map(np.minimum(2 * smooth(is_stale.astype("f4"), 1), 1), strength.shape)
            strength = held_strength + share * (strength - held_strength)
            colours = np.where(is_stale[..., None], colours, held_colours)
            if prediction.working:
                # Lines are fitted to the photo, so its noise must keep still too.
                is_new = _resized(is_stale, photo.shape[:2], Image.Resampling.NEAREST)
                photo = np.where(is_new[..., None], photo, held_photo)
        self._held = strength, colours, photo
        return prediction.redrawn(strength, photo)


def _highest_in_cells(values: Map) -> Map:
    for _ in range(2):
        whole = np.pad(values, [(0, -len(values) % _CELL), (0, 0)])
        values = whole.reshape(-1, _CELL, whole.shape[1]).max(axis=1).T
    return values


def _around(cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return smooth(cells.astype(np.float32), _REACH) > 0


def _resized(values: NDArray, shape: tuple[int, ...], method: Image.Resampling) -> NDArray:
    return np.asarray(Image.fromarray(values).resize((shape[1], shape[0]), method))
