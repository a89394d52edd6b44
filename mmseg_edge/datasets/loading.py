"""Loading a sample's annotations."""

from pathlib import Path

from mmcv.transforms import BaseTransform
from mmseg.registry import TRANSFORMS

from ..io import read_annotations_for


@TRANSFORMS.register_module()
class LoadEdgeAnnotations(BaseTransform):
    """Add `annotations`, one map for each annotator. Comes after the image is loaded."""

    def transform(self, results: dict) -> dict:
        path = Path(results["annotation_path"])
        results["annotations"] = read_annotations_for(path, results["ori_shape"])
        return results
