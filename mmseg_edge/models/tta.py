"""Test-time averaging."""

from collections.abc import Sequence

import torch
from mmengine.model import BaseTTAModel
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample


@MODELS.register_module()
class EdgeTTAModel(BaseTTAModel):
    """Average the edge maps of an image's views. Suppression comes afterwards."""

    def merge_preds(
        self, data_samples_list: Sequence[Sequence[SegDataSample]]
    ) -> list[SegDataSample]:
        for views in data_samples_list:
            maps = torch.stack([view.pred_broad_map.data for view in views])
            self.module.set_prediction(views[0], maps.mean(dim=0))
        return [views[0] for views in data_samples_list]
