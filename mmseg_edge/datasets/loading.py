"""Loading a sample's annotations."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from mmcv.transforms import BaseTransform
from mmseg.registry import TRANSFORMS
from numpy.typing import NDArray

from ..io import read_annotations_for


@TRANSFORMS.register_module()
class LoadEdgeAnnotations(BaseTransform):
    """Add `annotations`, one map for each annotator. Comes after the image is loaded."""

    def transform(self, results: dict) -> dict:
        path = Path(results["annotation_path"])
        shape, stat = results["ori_shape"], path.stat()
        bits = _read_bits(path, shape, (stat.st_ino, stat.st_ctime_ns, stat.st_size))
        results["annotations"] = np.unpackbits(bits, axis=-1, count=shape[1]).view(bool)
        # mmseg's geometric transforms replace all `seg_fields`, and so give themselves away.
        results["tripwire"] = results["tripwire_as_set"] = np.zeros(results["ori_shape"], np.uint8)
        results["seg_fields"] = [*results.get("seg_fields", []), "tripwire"]
        return results


# Inflating a .mat file costs more than all the augmentation. At one bit a pixel, this many
# BSDS500 images take 50 MB.
@lru_cache(maxsize=512)
def _read_bits(path: Path, shape: tuple[int, int], file_version: object) -> NDArray[np.uint8]:
    return np.packbits(read_annotations_for(path, shape), axis=-1)


def check_labels_follow_image(results: dict) -> None:
    """Refuse a sample whose image was moved by a transform that cannot move edge labels."""
    if (
        results.get("flip")
        or results.get("tripwire") is not results.get("tripwire_as_set")
        or results["annotations"].shape[1:] != results["img"].shape[:2]
    ):
        raise ValueError(
            "the image was flipped, rotated, resized or cropped without its edge labels; "
            "use RandomEdgeCrop in place of mmseg's geometric transforms"
        )
