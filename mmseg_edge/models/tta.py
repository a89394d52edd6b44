"""Test-time averaging."""

from collections.abc import Sequence

import torch
from mmengine.model import BaseTTAModel
from mmengine.structures import PixelData
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample


@MODELS.register_module()
class EdgeTTAModel(BaseTTAModel):
    """Average the edge maps of an image's views. Suppression comes afterwards, in the metric."""

    def merge_preds(
        self, data_samples_list: Sequence[Sequence[SegDataSample]]
    ) -> list[SegDataSample]:
        for views in data_samples_list:
            maps = torch.stack([view.pred_edge_map.data for view in views])
            views[0].pred_edge_map = PixelData(data=maps.mean(dim=0))
        return [views[0] for views in data_samples_list]
