"""Pictures of predictions."""

from typing import Any

import mmcv
import numpy as np
from mmengine.dist import master_only
from mmseg.registry import VISUALIZERS
from mmseg.structures import SegDataSample
from mmseg.visualization import SegLocalVisualizer
from numpy.typing import NDArray

from ..benchmark import certainty_map
from ..io import to_8bit


@VISUALIZERS.register_module()
class EdgeVisualizer(SegLocalVisualizer):
    """Draws `side_by_side` pictures for mmseg's `SegVisualizationHook`."""

    @master_only
    def add_datasample(
        self,
        name: str,
        image: NDArray[np.uint8],
        data_sample: SegDataSample,
        show: bool = False,
        wait_time: float = 0,
        step: int = 0,
        out_file: str | None = None,
        **for_classes: Any,
    ) -> None:
        picture = side_by_side(image, data_sample)
        self.set_image(picture)
        if show:
            self.show(picture, win_name=name, wait_time=wait_time)
        if out_file:
            mmcv.imwrite(picture[..., ::-1], out_file)
        else:
            self.add_image(name, picture, step)


def side_by_side(image: NDArray[np.uint8], sample: SegDataSample) -> NDArray[np.uint8]:
    """The RGB image, its labels if it has any, the edge map, and the edges at the threshold."""
    maps = [each.data[0].cpu().numpy() for each in (sample.pred_edge_map, sample.pred_sem_seg)]
    if "labels" in sample:
        labels = sample.labels.maps()
        maps.insert(0, labels[0] if sample.labels.is_merged else certainty_map(labels))
    return np.hstack([image, *(np.dstack([to_8bit(each)] * 3) for each in maps)])
