"""Loading a sample's images and labels."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from mmcv.transforms import BaseTransform, Compose
from mmseg.apis import MMSegInferencer
from mmseg.registry import TRANSFORMS

from ..io import Labels
from ..io.photos import as_photo, read_photo
from .strokes import Strokes


@TRANSFORMS.register_module()
class LoadPhoto(BaseTransform):
    """mmcv's `LoadImageFromFile`, but right for 12 bits, floats and transparency too."""

    def transform(self, results: Any) -> dict:
        # `MMSegInferencer` starts from a bare path, or a BGR array.
        if isinstance(results, np.ndarray):
            results = {"img": as_photo(results)}
        else:
            results = results if isinstance(results, dict) else {"img_path": results}
            results["img"] = _read_bgr(results["img_path"])
        results["img_shape"] = results["ori_shape"] = results["img"].shape[:2]
        return results


@TRANSFORMS.register_module()
class LoadEdgeAnnotations(BaseTransform):
    """Add `strokes`, each annotator's edges. Comes after the image is loaded."""

    def transform(self, results: dict) -> dict:
        labels, shape = results["labels"], results["ori_shape"]
        stats = (path.stat() for path in labels.paths)
        versions = tuple((each.st_ino, each.st_ctime_ns, each.st_size) for each in stats)
        return with_strokes(results, _read_strokes(labels, shape, versions))


def with_strokes(results: dict, strokes: Strokes) -> dict:
    """Give a sample the labels of its whole image."""
    results["strokes"], results["extremes"] = strokes, strokes.extremes()
    # mmseg's geometric transforms replace all `seg_fields`, and so give themselves away.
    tripwire = np.broadcast_to(np.uint8(0), strokes.shape[1:])
    results["tripwire"] = results["tripwire_as_set"] = tripwire
    results["seg_fields"] = [*results.get("seg_fields", []), "tripwire"]
    return results


@TRANSFORMS.register_module()
class StackHHA(BaseTransform):
    """Put the HHA image behind the loaded RGB one, as three more channels."""

    def transform(self, results: dict) -> dict:
        if "hha_path" not in results:
            raise ValueError("StackHHA needs NYUDDataset with modality='rgb-hha'")
        results["img"] = np.dstack([results["img"], _read_bgr(results["hha_path"])])
        return results


def let_inferencer_load_photos() -> None:
    """Have `MMSegInferencer`, which insists on mmcv's loader by name, take ours as well."""
    build = MMSegInferencer._init_pipeline

    def _init_pipeline(inferencer: MMSegInferencer, cfg: Any) -> Compose:
        pipeline = cfg.test_dataloader.dataset.pipeline
        return Compose(pipeline) if pipeline[0]["type"] == "LoadPhoto" else build(inferencer, cfg)

    MMSegInferencer._init_pipeline = _init_pipeline


def _read_bgr(path: str) -> np.ndarray:
    return cv2.cvtColor(read_photo(Path(path)), cv2.COLOR_RGB2BGR)


# Inflating a .mat file costs more than all the augmentation. This many BSDS500 images take 50 MB.
@lru_cache(maxsize=512)
def _read_strokes(labels: Labels, shape: tuple[int, int], file_versions: object) -> Strokes:
    return Strokes.of(labels.maps(shape), labels.is_merged)


def check_labels_follow_image(results: dict) -> None:
    """Refuse a sample whose image was moved by a transform that cannot move edge labels."""
    if (
        results.get("flip")
        or results.get("tripwire") is not results.get("tripwire_as_set")
        or results["strokes"].shape[1:] != results["img"].shape[:2]
    ):
        raise ValueError(
            "the image was flipped, rotated, resized or cropped without its edge labels; "
            "use RandomEdgeCrop in place of mmseg's geometric transforms"
        )
