"""Certainties for training, computed once."""

import hashlib
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
from mmcv.transforms import BaseTransform
from mmseg.registry import TRANSFORMS
from numpy.typing import NDArray
from platformdirs import user_cache_path

from ..benchmark import annotator_certainties
from ..io.writing import write_whole
from .strokes import Strokes

# Raise this whenever `annotator_certainties` starts to give other values.
_DEFINITION = 1


@TRANSFORMS.register_module()
class CertaintyMap(BaseTransform):
    """Give the `strokes` their certainties: the share of annotators who agree on each edge pixel.

    Results are cached on disk under a hash of the labels and the settings, so that a change to
    either can never meet an old result.

    Args:
        method: "match" lets nearby strokes agree; "average" counts only the very same pixel,
            and takes a soft label as it is.
        max_dist: How near that is, as a share of the image's diagonal; the dataset's by default.
        cache_dir: Where to keep the results; the user's cache folder by default.
    """

    def __init__(
        self, method: str = "match", max_dist: float | None = None, cache_dir: str | None = None
    ) -> None:
        if method not in ("match", "average"):
            raise ValueError(f"method must be 'match' or 'average', not {method!r}")
        self.max_dist = max_dist if method == "match" else 0.0
        self.cache_dir = Path(cache_dir or user_cache_path("mmseg-edge") / "certainty")

    def transform(self, results: dict) -> dict:
        if "outside" in results:
            raise ValueError("CertaintyMap needs the whole image: put it before RandomEdgeCrop")
        strokes = results["strokes"]
        max_dist = results["max_dist"] if self.max_dist is None else self.max_dist
        if not strokes.is_merged:
            results["strokes"] = replace(strokes, certainties=self._certainties(strokes, max_dist))
        elif max_dist:
            raise ValueError(
                "matching certainties needs each annotator's own map, but this dataset has merged "
                "labels. To train on those as they are, set CertaintyMap's method='average'"
            )
        return results

    def _certainties(self, strokes: Strokes, max_dist: float) -> NDArray[np.float32]:
        if strokes.shape[0] == 1:
            return np.ones(len(strokes.pixels), np.float32)
        key = hashlib.sha256(repr((_DEFINITION, max_dist, strokes.shape)).encode())
        key.update(strokes.pixels.data)
        path = self.cache_dir / f"{key.hexdigest()}.npy"
        try:
            return np.load(path)
        except (FileNotFoundError, EOFError, ValueError):
            values = annotator_certainties(strokes.masks(), max_dist).ravel()[strokes.pixels]
        # Other workers may be reading, so the file appears only once it is whole.
        np.save(contents := io.BytesIO(), values)
        write_whole(path, contents.getvalue())
        return values
