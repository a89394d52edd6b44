"""Handing each loss the form of the output, and of the labels, that it asks for.

Shapes: B images, each H rows by W columns, with K annotators.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import torch
from mmseg.models.losses import CrossEntropyLoss
from mmseg.structures import SegDataSample
from torch import Tensor
from torch.nn.functional import pad

from ...prediction.detail import DEFAULT_DETAIL
from .base import EdgeLoss


class Output(NamedTuple):
    """Both (B, 1, H, W) forms of one output, each computed only if a loss wants it."""

    logits: Callable[[], Tensor]
    probabilities: Callable[[], Tensor]


class BatchLabels:
    """A training batch's labels."""

    def __init__(
        self, samples: Sequence[SegDataSample], ignore_index: int, detail: float = DEFAULT_DETAIL
    ) -> None:
        if not all("gt_edge_map" in sample for sample in samples):
            raise ValueError("there is no training target: add CertaintyMap to the pipeline")
        self.samples, self.ignore_index = samples, ignore_index
        self.certainty = torch.stack([sample.gt_edge_map.data for sample in samples])
        self.ignore = self.certainty == ignore_index
        self.size = self.certainty.shape[2:]
        if detail != DEFAULT_DETAIL and all("gt_annotations" in sample for sample in samples):
            chosen = [sample.extremes[detail > DEFAULT_DETAIL] for sample in samples]
            drawn = torch.stack([maps[k] for maps, k in zip(self.annotations, chosen, strict=True)])
            self.certainty *= drawn[:, None] | self.ignore

    @cached_property
    def annotations(self) -> list[Tensor]:
        """Each image's (K, H, W) maps, padded as mmseg has padded only the certainty."""
        if not all("gt_annotations" in sample for sample in self.samples):
            raise ValueError(
                "ODSFLoss and Sharpener need each annotator's own map, but this dataset has merged "
                "labels: train on the original dataset, or without them"
            )
        height, width = self.size
        maps = [sample.gt_annotations.data for sample in self.samples]
        return [pad(each, (0, width - each.shape[2], 0, height - each.shape[1])) for each in maps]

    def cost(self, loss: EdgeLoss | CrossEntropyLoss, output: Output) -> Tensor:
        """What `loss` charges for `output`."""
        if isinstance(loss, CrossEntropyLoss):
            if self.ignore.all():
                # mmseg's check of the labels fails when there are none.
                return 0 * output.logits().sum()
            return loss(output.logits(), self.certainty[:, 0], ignore_index=self.ignore_index)
        return loss(getattr(output, loss.takes)(), getattr(self, loss.labels), self.ignore)
