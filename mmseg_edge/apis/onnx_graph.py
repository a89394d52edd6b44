"""The whole prediction as one ONNX graph, for an image of any H rows and W columns."""

import io
import warnings
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn
from torch.nn.functional import interpolate

from ..models import EdgeDetector
from .tracing import traceable

_OUTPUTS = ["edges", "soft"]
# Neither is the traced size, and the second is smaller than a window.
_CHECKED_SIZES = [(355, 613), (38, 47)]
_TOLERANCE = 2e-3


def checked_onnx(detector: EdgeDetector, scale: float) -> tuple[bytes, float]:
    """The file's contents, and how far its soft maps are from PyTorch's in onnxruntime."""
    with warnings.catch_warnings():
        # Tracing warns of every size that it fixes. The check below finds any that matters.
        warnings.simplefilter("ignore")
        contents = _export(_Prediction(traceable(detector), scale).eval())
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3  # errors only
    session = onnxruntime.InferenceSession(contents, options, providers=["CPUExecutionProvider"])
    difference = 0.0
    for size in _CHECKED_SIZES:
        image = _blotches(size)
        with torch.no_grad():
            edges, soft = (each.numpy() for each in _Prediction(detector, scale)(image))
        our_edges, our_soft = session.run(_OUTPUTS, {"image": image.numpy()})
        difference = max(difference, float(np.abs(our_soft - soft).max()))
        # A pixel that all but ties with its neighbour may fall on either side of suppression.
        if not (difference <= _TOLERANCE and np.mean(np.abs(our_edges - edges) > 0.01) < 0.01):
            raise ValueError(f"the ONNX graph is off by {difference:.2g} at {size}; not written")
    return contents, difference


class _Prediction(nn.Module):
    """From (H, W, 3) RGB of 8 bits to the thin and the soft (H, W) map."""

    def __init__(self, detector: EdgeDetector, scale: float) -> None:
        super().__init__()
        self.detector, self.scale = detector, scale

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor]:
        size = image.shape[:2]
        if self.scale != 1:
            scaled = [(side * round(1000 * self.scale) + 500) // 1000 for side in size]
            image = _resized_as_by_opencv(image, *scaled)
        scores = self.detector.score_rgb(image.permute(2, 0, 1)[None].float())
        if self.scale != 1:
            scores = interpolate(scores, size, mode="bilinear")
        soft = self.detector.sharpen(self.detector.calibration(scores))
        return self.detector.suppress(soft)[0, 0], soft[0, 0]


def _resized_as_by_opencv(image: Tensor, height: int, width: int) -> Tensor:
    """The pipelines' bilinear resize, with its 11-bit weights. A level's error shows in the map."""

    def neighbours(old: int, new: int) -> tuple[Tensor, Tensor, Tensor]:
        places = ((torch.arange(new).double() + 0.5) * old / new - 0.5).float()
        weights = ((places - places.floor()) * 2048).round().int()
        before = places.floor().long()
        return before + (before < 0), before + (before < old - 1), weights

    left, right, weights = neighbours(image.shape[1], width)
    image, weights = image.int(), weights[:, None]
    rows = (image[:, left] * (2048 - weights) + image[:, right] * weights) // 16
    above, below, weights = neighbours(image.shape[0], height)
    weights = weights[:, None, None]
    return (rows[above] * (2048 - weights) // 65536 + rows[below] * weights // 65536 + 2) // 4


def _export(prediction: _Prediction) -> bytes:
    file, example = io.BytesIO(), _blotches((333, 421))
    # The tracing exporter, which was the only one before PyTorch 2.5.
    exporter: dict[str, Any] = {"dynamo": False} if torch.__version__ >= "2.5" else {}
    torch.onnx.export(
        torch.jit.trace(prediction, example, check_trace=False),
        (example,),
        file,  # type: ignore[arg-type]
        input_names=["image"],
        output_names=_OUTPUTS,
        dynamic_axes={name: {0: "height", 1: "width"} for name in ("image", *_OUTPUTS)},
        opset_version=17,
        **exporter,
    )
    model = onnx.load_from_string(file.getvalue())
    threshold = prediction.detector.calibration.threshold.item()
    onnx.helper.set_model_props(model, {"threshold": str(threshold)})
    return model.SerializeToString()


def _blotches(size: tuple[int, int]) -> Tensor:
    """A grainy (H, W, 3) image with edges in it."""
    generator = torch.Generator().manual_seed(0)
    blotches = interpolate(torch.rand(1, 3, 5, 6, generator=generator), size, mode="bicubic") > 0.5
    grain = torch.randint(40, (*size, 3), generator=generator)
    return (200 * blotches[0].permute(1, 2, 0) + grain).to(torch.uint8).contiguous()
