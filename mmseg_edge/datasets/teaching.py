"""Learning from a teacher's maps of photos that nobody labelled.

Shapes: H rows by W columns.
"""

import hashlib
import io
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmengine.dist import barrier, get_rank, get_world_size
from mmengine.logging import print_log
from mmseg.registry import DATASETS, TRANSFORMS
from numpy.typing import NDArray
from platformdirs import user_cache_path
from tqdm import tqdm

from ..io import Sample, to_8bit
from ..io.photos import list_photos, read_photo
from ..io.source_marks import source_mark
from ..io.writing import write_whole
from ..models.backbones.feature_cache import FeatureCache
from ..models.backbones.frozen import use_cache
from ..models.torch_network import TorchNetwork
from ..networks import open_network
from ..paths import default_data_root, model_path
from ..prediction import Network, Predictor, Sizing
from ..prediction.detail import DEFAULT_DETAIL, LEVELS
from ..prediction.resizing import resize_photo, shrink_photo
from ..prediction.sizes import scaled
from .base import EdgeDataset
from .loading import with_strokes
from .strokes import Strokes

# Raise this whenever a lesson's file starts to hold other values.
_DEFINITION = 1
# As a calibrated model draws them: the background, a sure edge, and each level's spread in pixels.
_BACKGROUND, _PEAK, _SPREADS = 0.02, 0.85, (1.7, 0.9, 0.9)


@DATASETS.register_module()
class TaughtDataset(EdgeDataset):
    """Photos that are model-labelled by a teacher. Its pipeline starts with `LoadLesson`.

    Each is labelled once, and kept under a hash of the photo, the teacher and the size.

    Args:
        folders: One or more folders of photos, relative to `data_root`.
        teacher: A model's name or file, as for `detect`.
        data_root: $MMSEG_EDGE_DATA, or `data`, by default.
        size: Larger photos are shrunk to this longer side.
        cache_dir: Where to keep the lessons; the user's cache folder by default.
        feature_cache: The settings of `FeatureCacheHook`, for a teacher with frozen encoders.
        **kwargs: Those of `EdgeDataset`. By default, its `details` are all three.
    """

    def __init__(
        self,
        folders: str | Sequence[str],
        teacher: str = "large",
        data_root: str | None = None,
        size: int = 481,
        cache_dir: str | None = None,
        feature_cache: dict | None = None,
        **kwargs: Any,
    ) -> None:
        Sizing(size)
        self.teacher, self.size, self.feature_cache = teacher, size, feature_cache
        self.cache_dir = Path(cache_dir or user_cache_path("mmseg-edge") / "model-labels")
        super().__init__(
            data_root or str(default_data_root()), folders, **{"details": LEVELS, **kwargs}
        )

    def samples(self, split: str) -> list[Sample]:
        if not (folder := Path(self.data_root).expanduser() / Path(split).expanduser()).is_dir():
            raise FileNotFoundError(f"{folder} is no folder; put the photos to be taught there")
        return [Sample(path, ()) for path in list_photos(folder)]

    def describe(self, sample: Sample) -> dict:
        key = repr((_DEFINITION, self._teachers_mark, self.size, source_mark(sample.image)))
        lesson = self.cache_dir.expanduser() / f"{hashlib.sha256(key.encode()).hexdigest()}.npy"
        return {"img_path": str(sample.image), "lesson": lesson, "calibrates": False}

    def load_data_list(self) -> list[dict]:
        infos = super().load_data_list()
        own = infos[get_rank() :: get_world_size()]
        if missing := [each for each in own if not each["lesson"].exists()]:
            print_log(
                f"{self.teacher} labels {len(missing)} photos, into {self.cache_dir}", "current"
            )
            network = open_network(self.teacher)
            if self.feature_cache is not None and isinstance(network, TorchNetwork):
                use_cache(network.detector, FeatureCache(**self.feature_cache))
            for each in tqdm(missing, unit="photo", disable=None):
                np.save(file := io.BytesIO(), self._lesson(network, Path(each["img_path"])))
                write_whole(each["lesson"], file.getvalue(), durable=True)
        barrier()
        return infos

    @cached_property
    def _teachers_mark(self) -> str:
        return source_mark(model_path(self.teacher))

    def _lesson(self, network: Network, path: Path) -> NDArray[np.uint8]:
        """(2, H, W, 3): the photo as the teacher saw it, and its strengths at each level."""
        photo = read_photo(path)
        if (factor := self.size / max(photo.shape[:2])) < 1:
            resize = shrink_photo if factor < 0.5 else resize_photo
            photo = resize(photo, scaled(photo.shape[:2], factor))
        (prediction,) = Predictor(network, Sizing("full")).predict([photo])
        details = LEVELS if network.traits.outer_levels else len(LEVELS) * [DEFAULT_DETAIL]
        maps = [prediction.at(each).strength(prediction.shape) for each in details]
        return np.stack([photo[..., ::-1], to_8bit(np.dstack(maps))])


@TRANSFORMS.register_module()
class LoadLesson(BaseTransform):
    """Load a photo of a `TaughtDataset`, and its `taught` maps."""

    def transform(self, results: dict) -> dict:
        results["img"], results["taught"] = np.load(results["lesson"])
        shape = results["img_shape"] = results["ori_shape"] = results["img"].shape[:2]
        # Blank labels carry the crop's `outside` to the loss.
        return with_strokes(results, Strokes.of(np.zeros((1, *shape), np.uint8)))


@TRANSFORMS.register_module()
class TeachFromLabels(BaseTransform):
    """Turn exact labels into the maps that a perfect teacher would draw. Comes after the crop.

    A ranking loss leaves an edge's strength open; these maps pin it.
    """

    def transform(self, results: dict) -> dict:
        masks, (sparsest, fullest) = results["strokes"].masks(), results["extremes"]
        lines = masks[sparsest], masks.any(axis=0), masks[fullest]
        distances = np.dstack(
            [cv2.distanceTransform((~each).view(np.uint8), cv2.DIST_L2, 5) for each in lines]
        )
        levels = np.exp(-0.5 * (distances.clip(max=10) / np.array(_SPREADS, np.float32)) ** 2)
        results["taught"] = to_8bit(_BACKGROUND + (_PEAK - _BACKGROUND) * levels)
        return results
