"""Stand-ins for the parts of a detector that tracing would fix to one image size."""

import copy

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..models import EdgeDetector


class _Window(nn.Module):
    def __init__(self, detector: EdgeDetector) -> None:
        super().__init__()
        self.detector = detector

    def forward(self, window: Tensor) -> Tensor:
        return self.detector.encode_decode(window, [])


class _SlidingWindows(nn.Module):
    """mmseg's loop, in a form that stays a loop. Tracing would fix its number of windows."""

    def __init__(self, detector: EdgeDetector) -> None:
        super().__init__()
        self.height, self.width = detector.test_cfg.crop_size
        self.down, self.across = detector.test_cfg.stride
        example = torch.zeros(1, 3, self.height, self.width)
        self.window = torch.jit.trace(_Window(detector).eval(), example, check_trace=False)

    def forward(self, images: Tensor) -> Tensor:
        spare_rows, spare_columns = images.size(2) - self.height, images.size(3) - self.width
        total = torch.zeros(1, 1, images.size(2), images.size(3))
        count = torch.zeros(1, 1, images.size(2), images.size(3))
        for row in range((spare_rows + self.down - 1) // self.down + 1):
            for column in range((spare_columns + self.across - 1) // self.across + 1):
                top, left = (
                    min(row * self.down, spare_rows),
                    min(column * self.across, spare_columns),
                )
                scores = self.window(
                    images[:, :, top : top + self.height, left : left + self.width]
                )
                margins = [left, spare_columns - left, top, spare_rows - top]
                total = total + pad(scores, margins)
                count = count + pad(torch.ones_like(scores), margins)
        return total / count


class _AdaptiveAverage(nn.Module):
    """`AdaptiveAvgPool2d` as two matrix products; ONNX has it only for sizes that divide."""

    def __init__(self, cells: int) -> None:
        super().__init__()
        self.cells = cells

    def forward(self, features: Tensor) -> Tensor:
        return self._means(features.size(2)) @ features @ self._means(features.size(3)).t()

    def _means(self, size: int) -> Tensor:
        cell, pixel = torch.arange(self.cells)[:, None], torch.arange(size)
        inside = ((pixel + 1) * self.cells > cell * size) & (pixel * self.cells < (cell + 1) * size)
        return inside.float() / inside.float().sum(dim=1, keepdim=True)


def traceable(detector: EdgeDetector) -> EdgeDetector:
    """A copy that predicts the same, and whose trace takes images of any size."""
    detector = copy.deepcopy(detector).requires_grad_(False)
    for branch in getattr(detector.decode_head, "psp_modules", []):
        branch[0] = _AdaptiveAverage(branch[0].output_size)
    if detector.test_cfg.mode == "slide":
        detector.windows = torch.jit.script(_SlidingWindows(copy.deepcopy(detector)))
        detector.slide_inference = lambda images, _: detector.windows(images)
    return detector
