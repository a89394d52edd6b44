"""Test-time averaging."""

from collections.abc import Sequence
from typing import Any

from mmengine.model import BaseTTAModel
from mmseg.registry import MODELS
from mmseg.structures import SegDataSample


@MODELS.register_module()
class EdgeTTAModel(BaseTTAModel):
    """Average the edge maps of an image's views. Sharpening and suppression come afterwards.

    Args:
        scales: Those at which to run, if the pipeline gives one plain image and not its views.
    """

    def __init__(self, *args: Any, scales: Sequence[float] | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.scales = scales

    def test_step(self, data: dict) -> list[SegDataSample]:
        if self.scales:
            return self.module.test_step(data, self.scales)
        views = [
            {"inputs": inputs, "data_samples": samples}
            for inputs, samples in zip(data["inputs"], data["data_samples"], strict=True)
        ]
        first, *others = map(self.module.predictions, views)
        for prediction, *more in zip(first, *others, strict=True):
            prediction.views += [view for each in more for view in each.views]
        return list(map(self.module.finished, first, views[0]["data_samples"]))

    def merge_preds(self, data_samples_list: Any) -> Any:
        raise NotImplementedError("`test_step` averages the views before they become samples")
